import { metrics, query } from "./api.js";
import { code, empty, figures, loading, marked, note, problem, section } from "./dom.js";
import { Failure } from "./failure.js";
import { bytes, count, fromNow, time } from "./format.js";
import { grid } from "./grid.js";
import { keyOf, MAIN_DATABASE, tableOf } from "./names.js";
import { snapshotsOf } from "./snapshots.js";

/** @typedef {import("./names.js").Table} Table */

/** @param {import("./api.js").Row} status  Of SHOW MAINTENANCE. */
export const lastRun = (status) => (status.last_run ? fromNow(Date.parse(status.last_run)) : "not yet");

/** @param {Table} table @param {AbortSignal} signal */
async function schedule(table, signal) {
  const status = (await query("SHOW MAINTENANCE", signal)).find((row) => keyOf(tableOf(row)) === keyOf(table));
  if (!status) return [note("The server looks after its main catalog's tables, and this is not one of them.")];
  const list = figures({
    Maintenance: status.maintenance && marked(status.maintenance),
    "Last run": lastRun(status),
    Result: status.result,
    "Next run": status.next_run && fromNow(Date.parse(status.next_run)),
    "Due now": status.next_reason,
  });
  return [
    list,
    status.last_error && problem(new Failure({ message: status.last_error })),
    status.maintenance === "off" && note("The table property ", code("frazil.maintenance"), " turns it on."),
  ];
}

/** @param {Table} table @param {AbortSignal} signal */
async function workDone(table, signal) {
  const samples = await metrics(table, signal);
  if (samples.maintenance_failures_total === undefined) return [note("It has not visited this table yet.")];
  const list = figures({
    "Files compacted": count(samples.maintenance_files_compacted_total),
    "Rows expired": count(samples.maintenance_rows_expired_total),
    "Snapshots expired": count(samples.maintenance_snapshots_expired_total),
    "Files removed": count(samples.maintenance_files_removed_total),
    "Space freed": bytes(samples.maintenance_bytes_removed_total),
    Failures: count(samples.maintenance_failures_total),
  });
  return [list];
}

/** @param {Table} table @param {AbortSignal} signal */
async function compactions(table, signal) {
  const snapshots = await snapshotsOf(table, signal, "operation = 'replace'");
  if (snapshots.length === 0) {
    return [empty("None among the snapshots that are kept", code("OPTIMIZE"), " compacts a table at once.")];
  }
  /** @param {string} before @param {string} after */
  const shift = (before, after) => `${before} → ${after}`;
  const list = grid("Compactions", snapshots, [
    { title: "Committed, UTC", cell: (row) => time(row.ms) },
    { title: "Data files", kind: "number", cell: (row) => shift(count(+row.files_removed), count(+row.files_added)) },
    { title: "Size", kind: "number", cell: (row) => shift(bytes(+row.bytes_removed), bytes(+row.bytes_added)) },
    { title: "Deleted rows dropped", kind: "number", cell: (row) => count(+row.rows_removed - +row.rows_added) },
  ]);
  return [list];
}

/** @type {import("./table.js").Tab} */
export async function maintenanceTab(table, signal) {
  return [
    section(
      "Schedule",
      loading(() => schedule(table, signal)),
    ),
    table.database === MAIN_DATABASE &&
      section(
        "Since this server started",
        loading(() => workDone(table, signal)),
      ),
    section(
      "Compactions",
      loading(() => compactions(table, signal)),
    ),
  ];
}
