// A stream as it runs. The rate comes from its snapshots. Nothing stores the lag, so it is sampled here.

import { metrics, query } from "./api.js";
import { chart, slotted, spanOf } from "./chart.js";
import { code, el, figures, fill, link, marked, note, problem, section } from "./dom.js";
import { Failure } from "./failure.js";
import { bytes, count, counted, fromNow, rough, seconds } from "./format.js";
import { clipped, grid } from "./grid.js";
import { LETTERS } from "./letters.js";
import { keyOf, sqlName, tableHref, tableOf } from "./names.js";

/** @typedef {import("./names.js").Table} Table */
/** @typedef {Awaited<ReturnType<typeof metrics>>} Samples */
/** @typedef {[number, number][]} Points */

const POLL_MS = 2000;
const SLOT_SECONDS = 5;
const LAG_HISTORY_MS = 3_600_000;

// Each source tells its lag in a unit of its own. Pushes have no source, and only wait for their commit.
const LAGS = [
  { metric: "stream_lag_seconds", name: "behind the source", format: seconds },
  { metric: "stream_lag_records", name: "records behind the source", format: rough },
  { metric: "stream_lag_bytes", name: "behind the source", format: bytes },
  { metric: "stream_freshness_seconds", name: "wait for the last commit", format: seconds },
];

/** Adds a sample to those that this tab has kept. @param {Table} table @param {Samples} samples */
function lagPlot(table, samples) {
  const { metric, name, format } = LAGS.find(({ metric }) => metric in samples) ?? LAGS[LAGS.length - 1];
  const [key, now, lag] = [metric + keyOf(table), Date.now(), samples[metric]];
  const kept = /** @type {Points} */ (JSON.parse(sessionStorage.getItem(key) ?? "[]"));
  const points = kept.filter(([ms]) => ms > now - LAG_HISTORY_MS);
  if (lag !== undefined) points.push([now, lag]);
  sessionStorage.setItem(key, JSON.stringify(points));
  const span = spanOf(points[0]?.[0] ?? now, now, SLOT_SECONDS);
  return { span, series: [{ name, values: slotted(span, points, Math.max) }], format };
}

/** The times of its commits, with their rows. @param {string} snapshots @param {AbortSignal} signal @returns {Promise<Points>} */
async function appends(snapshots, signal) {
  const rows = await query(
    `SELECT epoch_ms(committed_at) AS ms, summary['added-records'] AS added FROM ${snapshots}
     WHERE operation = 'append' ORDER BY 1`,
    signal,
  );
  return rows.map((row) => [+row.ms, +row.added]);
}

/** @param {Points} rows @param {Points} letters */
function ratePlot(rows, letters) {
  const last = Math.max(Date.now(), rows.at(-1)?.[0] ?? 0);
  const span = spanOf((rows[0] ?? letters[0])?.[0] ?? last, last, SLOT_SECONDS);
  /** @param {Points} points */
  const perSecond = (points) => slotted(span, points).map((sum) => sum && (sum * 1000) / span.step);
  const series = [
    { name: "rows", values: perSecond(rows) },
    { name: "dead letters", values: perSecond(letters) },
  ];
  return { span, series, format: rough };
}

/** @param {Table} table @param {import("./api.js").Row} status @param {Samples} samples */
function standing(table, status, samples) {
  const committed = samples.stream_last_commit_timestamp_seconds;
  return [
    figures({
      State: marked(status.state),
      "Rows delivered": count(status.rows),
      "Dead letters": +status.dead_letters ? link(tableHref(table, "letters"), count(status.dead_letters)) : "0",
      Lag: status.lag,
      "Freshness target": seconds(samples.stream_freshness_target_seconds),
      "Last delivery": committed ? fromNow(committed * 1000) : "never",
    }),
    status.source
      ? note("It reads from ", code(status.source), ".")
      : note(
          "It has no source. Post records to ",
          code(`/streams/${encodeURIComponent(`${table.schema}.${table.name}`)}`),
          ", or use ",
          code("frazil ingest"),
          ".",
        ),
    status.last_error && problem(new Failure({ message: status.last_error })),
    status.gaps && problem(new Failure({ message: "Records were skipped", hint: status.gaps })),
  ];
}

/** @param {string} json  How many records held each field that has no column. */
function droppedFields(json) {
  const list = grid("Dropped fields", Object.entries(JSON.parse(json)), [
    { title: "Field", cell: ([field]) => clipped(field) },
    { title: "Held by", kind: "number", cell: ([, records]) => counted(records, "record") },
  ]);
  return section("Fields that have no column", list);
}

/** Leaves what has not changed, with its focus and selection. @param {Element} node @param {import("./dom.js").Child[]} children */
function update(node, ...children) {
  const fresh = el("div", {}, ...children);
  if (fresh.textContent !== node.textContent) fill(node, ...fresh.childNodes);
}

/** @type {import("./table.js").Tab} */
export async function streamTab(table, signal) {
  const [trouble, summary, dropped] = [0, 1, 2].map(() => el("div", { className: "stack" }));
  const [rate, lag] = [chart("Records a second", "bars"), chart("Lag", "line")];
  /** @type {{total?: number, rows: Points, letters: Points}} */
  let commits = { total: -1, rows: [], letters: [] };

  async function look() {
    const [statuses, samples] = await Promise.all([query("SHOW STREAMING TABLES", signal), metrics(table, signal)]);
    const status = statuses.find((row) => keyOf(tableOf(row)) === keyOf(table));
    if (!status) throw new Failure({ message: "This is no longer a streaming table" });
    if (commits.total !== samples.stream_commits_total) {
      const [rows, letters] = await Promise.all([
        appends(sqlName(table, "$snapshots"), signal),
        appends(sqlName(table, `${LETTERS}$snapshots`), signal),
      ]);
      commits = { total: samples.stream_commits_total, rows, letters };
    }
    update(summary, ...standing(table, status, samples));
    update(dropped, status.dropped_fields && droppedFields(status.dropped_fields));
    rate.draw(ratePlot(commits.rows, commits.letters));
    lag.draw(lagPlot(table, samples));
  }

  async function keepLooking() {
    if (signal.aborted) return;
    try {
      if (!document.hidden) await look();
      update(trouble);
    } catch (error) {
      update(trouble, problem(error));
    }
    setTimeout(keepLooking, POLL_MS);
  }

  await look();
  setTimeout(keepLooking, POLL_MS);
  return [
    trouble,
    summary,
    section("Records a second", rate.node),
    section("Lag, while this page is open", lag.node),
    dropped,
  ];
}
