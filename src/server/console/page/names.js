// How names are written into SQL and into links. Nothing else puts one into either.

/** @typedef {{database: string, schema: string, name: string}} Table */

export const MAIN_DATABASE = "dev";

/** @param {string} name */
export const quoteName = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {string} text */
export const quoteText = (text) => `'${text.replaceAll("'", "''")}'`;

/** @param {Table} table @param {string} suffix  Such as `$files`. */
export function sqlName({ database, schema, name }, suffix = "") {
  const parts = [schema, name + suffix];
  return (database === MAIN_DATABASE ? parts : [database, ...parts]).map(quoteName).join(".");
}

/** The table that a row of SHOW STREAMING TABLES or SHOW MAINTENANCE is about. @param {import("./api.js").Row} row */
export const tableOf = (row) => ({ database: MAIN_DATABASE, schema: row.schema_name, name: row.table_name });

/** The same for the same table, and for no other. @param {Table} table */
export const keyOf = ({ database, schema, name }) => JSON.stringify([database, schema, name]);

/** @param {string[]} parts */
export const href = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;

/** @param {Table} table @param {string[]} rest  The tab, and whatever that takes. */
export const tableHref = ({ database, schema, name }, ...rest) => href("table", database, schema, name, ...rest);

/** It fills the SQL box, and never runs it: anyone can write a link. @param {string} sql */
export const sqlHref = (sql) => href("sql", sql);

/** The parts that `href` made the address of. None if it is damaged, as by being cut short. */
export function currentPlace() {
  try {
    return location.hash.slice(1).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}
