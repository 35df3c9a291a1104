// A table's page: its totals, and a tab for each way of looking at it.

import { query } from "./api.js";
import { columnsTab } from "./columns.js";
import { el, empty, figures, link, loading, quiet } from "./dom.js";
import { filesTab } from "./files.js";
import { bytes, count, fromNow } from "./format.js";
import { kindOf } from "./lake.js";
import { lettersTab } from "./letters.js";
import { maintenanceTab } from "./maintenance.js";
import { sqlHref, sqlName, tableHref } from "./names.js";
import { snapshotsTab } from "./snapshots.js";
import { streamTab } from "./stream.js";

/** @typedef {import("./lake.js").Relation} Relation */
/**
 * @callback Tab
 * @param {Relation} table
 * @param {AbortSignal} signal  Aborted when the user leaves.
 * @param {string[]} rest  What follows the tab's name in the address.
 * @returns {Promise<import("./dom.js").Child[]>}
 */

/** @type {{name: string, title: string, show: Tab, kinds: Relation["kind"][]}[]} */
const TABS = [
  { name: "stream", title: "Stream", show: streamTab, kinds: ["stream"] },
  { name: "letters", title: "Dead letters", show: lettersTab, kinds: ["stream"] },
  { name: "columns", title: "Columns", show: columnsTab, kinds: ["stream", "table", "view"] },
  { name: "snapshots", title: "Snapshots", show: snapshotsTab, kinds: ["stream", "table"] },
  { name: "files", title: "Files", show: filesTab, kinds: ["stream", "table"] },
  { name: "maintenance", title: "Maintenance", show: maintenanceTab, kinds: ["stream", "table"] },
];

/** @param {Partial<import("./api.js").Row>} summary */
function totalFigures({ ms, stored, size, files, deleted }) {
  return figures({
    "Stored rows": count(stored),
    "Deleted of those": count(deleted),
    Size: bytes(size),
    "Data files": count(files),
    "Last commit": fromNow(ms),
  });
}

/**
 * From the current snapshot's summary, so that no manifest is read. If that fails they stay dashes, and the tab tells why.
 * @param {Relation} table
 * @param {AbortSignal} signal
 */
function totals(table, signal) {
  const unknown = totalFigures({});
  query(
    `SELECT epoch_ms(committed_at) AS ms, summary['total-records'] AS stored, summary['total-files-size'] AS size,
       summary['total-data-files'] AS files, summary['total-position-deletes'] AS deleted
     FROM ${sqlName(table, "$snapshots")} JOIN ${sqlName(table, "$refs")} USING (snapshot_id) WHERE name = 'main'`,
    signal,
  ).then(
    ([summary = { stored: "0", size: "0", files: "0", deleted: "0" }]) => unknown.replaceWith(totalFigures(summary)),
    () => {},
  );
  return unknown;
}

/** @param {import("./names.js").Table} name @param {string[]} place @param {AbortSignal} signal */
async function body(name, [wanted, ...rest], signal) {
  const table = { ...name, kind: await kindOf(name) };
  const tabs = TABS.filter(({ kinds }) => kinds.includes(table.kind));
  const current = wanted ? tabs.find(({ name }) => name === wanted) : tabs[0];
  const links = tabs.map((tab) =>
    Object.assign(link(tableHref(table, tab.name), tab.title), { ariaCurrent: tab === current ? "page" : null }),
  );
  const content = current ? loading(() => current.show(table, signal, rest)) : empty("There is no such tab");
  // The stream's own figures are live, and these would fall behind them.
  const hasTotals = table.kind !== "view" && current?.show !== streamTab && current?.show !== lettersTab;
  return [
    el("nav", { className: "tabs", ariaLabel: "Parts of the table" }, ...links),
    hasTotals && totals(table, signal),
    content,
  ];
}

/** @param {import("./names.js").Table} table @param {string[]} place  The tab, and what it takes. @param {AbortSignal} signal */
export function tablePage(table, place, signal) {
  const select = el("a", { className: "button", href: sqlHref(`SELECT * FROM ${sqlName(table)} LIMIT 100`) }, "Query");
  const title = el("h1", {}, quiet(`${table.schema}.`), table.name);
  return [el("header", {}, title, select), loading(() => body(table, place, signal))];
}
