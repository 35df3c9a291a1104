// What a database holds. The tree and the pages share one listing, until it is forgotten.

import { query } from "./api.js";
import { keyOf, MAIN_DATABASE, quoteName, sqlName, tableOf } from "./names.js";

/** @typedef {import("./names.js").Table & {kind: "table" | "view" | "stream"}} Relation */
/** @typedef {{schemas: string[], relations: Relation[]}} Listing */

/** @type {Map<string, Promise<Listing>>} */
const listings = new Map();

/** @param {string} database @returns {Promise<Listing>} */
async function list(database) {
  const [schemas, tables, streams] = await Promise.all([
    query(`SHOW SCHEMAS FROM DATABASE ${quoteName(database)}`),
    query(`USE ${quoteName(database)};
      SELECT table_schema, table_name, table_type FROM information_schema.tables ORDER BY 1, 2`),
    database === MAIN_DATABASE ? query("SHOW STREAMING TABLES") : [],
  ]);
  const streaming = new Set(streams.map(tableOf).map(keyOf));
  return {
    schemas: schemas.map((row) => row.schema_name),
    relations: tables.map((row) => {
      const table = { database, schema: row.table_schema, name: row.table_name };
      return { ...table, kind: row.table_type === "VIEW" ? "view" : streaming.has(keyOf(table)) ? "stream" : "table" };
    }),
  };
}

/** @param {string} database */
export function listing(database) {
  const listed = listings.get(database) ?? list(database);
  listings.set(database, listed);
  listed.catch(() => listings.delete(database));
  return listed;
}

/** Tells the window, by the event `forgotten`. */
export function forgetListings() {
  listings.clear();
  dispatchEvent(new Event("forgotten"));
}

/**
 * What is not listed may be new, or in a nested namespace. If it is not there at all, the server's error is thrown.
 * @param {import("./names.js").Table} table
 */
export async function kindOf(table) {
  const lookUp = async () => {
    const { relations } = await listing(table.database).catch(() => ({ relations: [] }));
    return relations.find(({ schema, name }) => schema === table.schema && name === table.name)?.kind;
  };
  const kind = await lookUp();
  if (kind) return kind;
  forgetListings();
  await query(`SHOW COLUMNS FROM TABLE ${sqlName(table)}`);
  return (await lookUp()) ?? "table";
}
