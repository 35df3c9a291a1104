// A database's first page: its streams and its tables.

import { query } from "./api.js";
import { code, el, empty, figures, link, loading, marked, quiet, section } from "./dom.js";
import { count } from "./format.js";
import { clipped, grid } from "./grid.js";
import { listing } from "./lake.js";
import { lastRun } from "./maintenance.js";
import { MAIN_DATABASE, sqlHref, tableHref, tableOf } from "./names.js";

const FIRST_STEPS = `CREATE TABLE orders (id int, status varchar DEFAULT 'new') TABLE PROPERTIES ('format-version'='3');
INSERT INTO orders (id) VALUES (1), (2);
SELECT * FROM orders;`;

/** @param {import("./names.js").Table} table @param {string[]} tab */
const tableLink = (table, ...tab) => link(tableHref(table, ...tab), quiet(`${table.schema}.`), table.name);

/** @param {AbortSignal} signal */
async function streams(signal) {
  const list = grid("Streams", await query("SHOW STREAMING TABLES", signal), [
    { title: "Stream", cell: (row) => tableLink(tableOf(row)) },
    { title: "State", cell: (row) => marked(row.state) },
    { title: "Lag", cell: (row) => row.lag || "–" },
    { title: "Rows", kind: "number", cell: (row) => count(row.rows), order: (row) => +row.rows },
    {
      title: "Dead letters",
      kind: "number",
      cell: (row) => (+row.dead_letters ? link(tableHref(tableOf(row), "letters"), count(row.dead_letters)) : "0"),
      order: (row) => +row.dead_letters,
    },
    { title: "Last error", kind: "prose", cell: (row) => clipped(row.last_error) },
  ]);
  return [list];
}

/** @param {AbortSignal} signal */
async function upkeep(signal) {
  const list = grid("Tables", await query("SHOW MAINTENANCE", signal), [
    { title: "Table", cell: (row) => tableLink(tableOf(row)) },
    { title: "Maintenance", cell: (row) => row.maintenance && marked(row.last_error ? "failing" : row.maintenance) },
    { title: "Last run", cell: lastRun },
    { title: "Result", kind: "prose", cell: (row) => clipped(row.last_error || row.result) },
    { title: "Due now", kind: "prose", cell: (row) => clipped(row.next_reason) },
  ]);
  return [list];
}

/** @param {import("./lake.js").Relation[]} relations */
function names(relations) {
  return grid("Tables", relations, [
    { title: "Name", cell: (relation) => tableLink(relation) },
    { title: "Kind", cell: ({ kind }) => kind },
  ]);
}

/** @param {string} database @param {AbortSignal} signal */
async function contents(database, signal) {
  const { schemas, relations } = await listing(database);
  const isMain = database === MAIN_DATABASE;
  if (relations.length === 0) {
    const advice = [
      link(sqlHref(FIRST_STEPS), "Create one in the SQL box"),
      ", or load JSON with ",
      code("frazil ingest"),
      ".",
    ];
    return [empty("No tables yet", ...(isMain ? advice : []))];
  }
  /** @param {string} wanted */
  const number = (wanted) => relations.filter(({ kind }) => kind === wanted).length;
  return [
    figures({
      Schemas: count(schemas.length),
      Tables: count(relations.length - number("view")),
      Streams: isMain && count(number("stream")),
      Views: count(number("view")),
    }),
    number("stream") > 0 &&
      section(
        "Streams",
        loading(() => streams(signal)),
      ),
    section("Tables", isMain ? loading(() => upkeep(signal)) : names(relations)),
  ];
}

/** @param {string} database @param {AbortSignal} signal */
export function overviewPage(database, signal) {
  const title = el("h1", {}, database === MAIN_DATABASE ? "Overview" : database);
  return [el("header", {}, title), loading(() => contents(database, signal))];
}
