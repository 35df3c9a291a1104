import { query } from "./api.js";
import { chart, slotted, spanOf } from "./chart.js";
import { code, el, empty, link, marked, quiet, section } from "./dom.js";
import { bytes, count, counted, seconds, time } from "./format.js";
import { grid } from "./grid.js";
import { sqlHref, sqlName } from "./names.js";

/** @typedef {import("./api.js").Row} Row */

/** Those that have not expired, the newest first. @param {import("./names.js").Table} table @param {AbortSignal} signal */
export function snapshotsOf(table, signal, condition = "true") {
  return query(
    `SELECT epoch_ms(committed_at) AS ms, snapshot_id AS id, coalesce(operation, 'unknown') AS operation,
       summary['added-records'] AS rows_added, summary['deleted-records'] AS rows_removed,
       summary['added-position-deletes'] AS deletes_added, summary['removed-position-deletes'] AS deletes_removed,
       summary['added-equality-deletes'] AS equality_deletes,
       summary['added-data-files'] AS files_added, summary['deleted-data-files'] AS files_removed,
       summary['added-files-size'] AS bytes_added, summary['removed-files-size'] AS bytes_removed
     FROM ${sqlName(table, "$snapshots")} WHERE ${condition} ORDER BY committed_at DESC`,
    signal,
  );
}

/** A new deletion vector holds the deletes of the one that it replaces, which are no news. @param {Row} row */
const rowsDeleted = (row) => +row.rows_removed + +row.deletes_added - +row.deletes_removed;

/** @param {number} added @param {number} removed */
function change(added, removed) {
  const parts = [added > 0 && `+${count(added)}`, removed > 0 && `−${count(removed)}`];
  return parts.filter(Boolean).join("  ") || quiet("–");
}

/** @param {Row} row */
function rowChange(row) {
  if (row.operation === "replace") return quiet("unchanged");
  const byKey = +row.equality_deletes > 0 && quiet(`  ${counted(row.equality_deletes, "equality delete")}`);
  return el("span", {}, change(+row.rows_added, rowsDeleted(row)), byKey);
}

/** @param {Row[]} snapshots */
function timeline(snapshots) {
  const span = spanOf(+snapshots[snapshots.length - 1].ms, +snapshots[0].ms);
  const series = [...Map.groupBy(snapshots, (row) => row.operation)]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, rows]) => ({
      name,
      values: slotted(
        span,
        rows.map((row) => [+row.ms, 1]),
      ),
    }));
  const { node, draw } = chart("Commits over time", "bars");
  draw({ span, series, format: count });
  return section(`Commits per ${seconds(span.step / 1000)}`, node);
}

/** @type {import("./table.js").Tab} */
export async function snapshotsTab(table, signal) {
  const [snapshots, refs, undone] = await Promise.all([
    snapshotsOf(table, signal),
    query(`SELECT name, snapshot_id FROM ${sqlName(table, "$refs")} ORDER BY name`, signal),
    query(`SELECT snapshot_id FROM ${sqlName(table, "$history")} WHERE NOT is_current_ancestor`, signal),
  ]);
  if (snapshots.length === 0)
    return [empty("No snapshots yet", "Each commit that changes the rows will leave one here.")];
  const refsOf = Map.groupBy(refs, (row) => row.snapshot_id);
  const rolledBack = new Set(undone.map((row) => row.snapshot_id));
  /** @param {Row} row */
  const labels = ({ id }) => (refsOf.get(id) ?? []).map(({ name }) => el("span", { className: "label" }, name));
  /** @param {Row} row */
  const asOf = ({ id }) => link(sqlHref(`SELECT * FROM ${sqlName(table)} AS OF VERSION ${id} LIMIT 100`), code(id));
  const list = grid("Snapshots", snapshots, [
    { title: "Committed, UTC", cell: (row) => time(row.ms), order: (row) => +row.ms },
    { title: "Operation", cell: (row) => marked(row.operation) },
    { title: "Rows", kind: "number", cell: rowChange },
    { title: "Data files", kind: "number", cell: (row) => change(+row.files_added, +row.files_removed) },
    { title: "Written", kind: "number", cell: (row) => bytes(row.bytes_added), order: (row) => +row.bytes_added },
    {
      title: "Snapshot",
      cell: (row) => el("span", {}, asOf(row), ...labels(row), rolledBack.has(row.id) && quiet("  rolled back")),
    },
  ]);
  return [timeline(snapshots), section(counted(snapshots.length, "snapshot"), list)];
}
