// The side bar's schemas and tables.

import { query } from "./api.js";
import { el, fill, link, note, part, problem, quiet } from "./dom.js";
import { count } from "./format.js";
import { listing } from "./lake.js";
import { href, keyOf, MAIN_DATABASE, tableHref } from "./names.js";

const MOST_SHOWN = 500;

const tree = part("#tree", HTMLElement);
const find = part("#find", HTMLInputElement);
const databases = part("#database", HTMLSelectElement);

/** @type {import("./lake.js").Listing | undefined} */
let listed;
let database = MAIN_DATABASE;
let currentKey = "";
/** The schemas that the user has folded. */
const folded = new Set();

function markCurrent() {
  for (const item of tree.querySelectorAll("a")) item.ariaCurrent = item.dataset.key === currentKey ? "page" : null;
}

/** @param {import("./lake.js").Relation} relation */
function leaf(relation) {
  const item = link(
    tableHref(relation),
    el("span", {}, relation.name),
    relation.kind !== "table" && quiet(relation.kind),
  );
  item.title = relation.name;
  item.dataset.key = keyOf(relation);
  return item;
}

/** @param {string} schema @param {number} size @param {import("./lake.js").Relation[]} shown */
function branch(schema, size, shown) {
  const summary = el("summary", { title: schema }, el("span", {}, schema), quiet(count(size)));
  const details = el("details", { open: find.value !== "" || !folded.has(schema) }, summary, ...shown.map(leaf));
  summary.onclick = () => (details.open ? folded.add(schema) : folded.delete(schema));
  return details;
}

function draw() {
  if (!listed) return;
  const wanted = find.value.trim().toLowerCase();
  const found = listed.relations.filter(({ schema, name }) => `${schema}.${name}`.toLowerCase().includes(wanted));
  const all = Map.groupBy(found, ({ schema }) => schema);
  const shown = Map.groupBy(found.slice(0, MOST_SHOWN), ({ schema }) => schema);
  const schemas = listed.schemas.filter((schema) => !wanted || shown.has(schema));
  fill(
    tree,
    ...schemas.map((schema) => branch(schema, all.get(schema)?.length ?? 0, shown.get(schema) ?? [])),
    found.length > MOST_SHOWN && note(`${count(found.length - MOST_SHOWN)} more. Type a name to find them.`),
    wanted && found.length === 0 && note("No table has such a name."),
  );
  markCurrent();
}

/** @param {string} name  The database to list. @param {import("./names.js").Table} [current] */
export function showTree(name = database, current = undefined) {
  database = name;
  currentKey = current ? keyOf(current) : "";
  markCurrent();
  load();
}

async function load() {
  const name = database;
  try {
    const [fresh] = await Promise.all([listing(name), offerDatabases()]);
    if (name !== database || fresh === listed) return;
    listed = fresh;
    draw();
  } catch (error) {
    if (name !== database) return;
    listed = undefined;
    fill(tree, problem(error));
  }
}

async function offerDatabases() {
  if (databases.length === 0) {
    const rows = await query("SHOW DATABASES");
    fill(databases, ...rows.map((row) => new Option(row.database_name, row.database_name)));
    databases.hidden = rows.length < 2;
  }
  databases.value = database;
}

/** The arrow keys go through the tree, and from the search box into it. @param {KeyboardEvent} event */
function walk(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = /** @type {HTMLElement[]} */ ([find, ...tree.querySelectorAll("summary, [open] > a")]);
  stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
}

addEventListener("forgotten", load);
databases.addEventListener("change", () => location.assign(href("lake", databases.value)));
find.addEventListener("input", draw);
find.addEventListener("keydown", (event) => (event.key === "Enter" ? tree.querySelector("a")?.click() : walk(event)));
tree.addEventListener("keydown", walk);
