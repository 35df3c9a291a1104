// A stream's dead letters: the reasons, and the newest records of all or of one.

import { query } from "./api.js";
import { code, el, empty, link, loading, note, quiet, section } from "./dom.js";
import { bytes, count, fromNow, time } from "./format.js";
import { clipped, gauge, grid } from "./grid.js";
import { quoteText, sqlHref, sqlName, tableHref } from "./names.js";

/** @typedef {import("./names.js").Table} Table */

/** What follows a stream's name in that of its dead letters. */
export const LETTERS = "_dead_letters";

const NEWEST = 100;
const PAYLOAD_BYTES = 4096;

/** @param {import("./api.js").Row} letter */
function payload({ start, size }) {
  const values = Uint8Array.from(start.slice("\\x".length).match(/../g) ?? [], (hex) => Number.parseInt(hex, 16));
  const rest = +size > PAYLOAD_BYTES && quiet(`The first ${bytes(PAYLOAD_BYTES)} of ${bytes(size)}`);
  return el("div", { className: "payload" }, clipped(new TextDecoder().decode(values)), rest);
}

/** @param {Table} table @param {string[]} reason  A code and a path, or nothing for all. @param {AbortSignal} signal */
async function newest(table, [errorCode, path = ""], signal) {
  const filter = errorCode
    ? ` WHERE error_code = ${quoteText(errorCode)} AND coalesce(error_path, '') = ${quoteText(path)}`
    : "";
  const source = `FROM ${sqlName(table, LETTERS)}${filter} ORDER BY received_at DESC`;
  const letters = await query(
    `SELECT epoch_ms(received_at) AS ms, source, "position", error_code, error_path, error_message,
       substring(payload, 1, ${PAYLOAD_BYTES}) AS start, octet_length(payload) AS size ${source} LIMIT ${NEWEST}`,
    signal,
  );
  if (letters.length === 0) return [empty("None has this reason")];
  /** @param {import("./dom.js").Child} main @param {string} detail */
  const twoLines = (main, detail) => el("div", {}, main, el("div", { className: "quiet" }, clipped(detail)));
  const list = grid("Dead letters", letters, [
    {
      title: "Received, UTC",
      kind: "prose",
      cell: (row) => twoLines(time(row.ms), `${row.source} ${row.position}`),
    },
    { title: "Reason", kind: "prose", cell: (row) => twoLines(code(row.error_code), row.error_message) },
    { title: "Record", kind: "prose", cell: payload },
  ]);
  const replay = sqlHref(`ALTER STREAMING TABLE ${sqlName(table)} REPLAY DEAD LETTERS`);
  return [
    list,
    note(
      link(sqlHref(`SELECT * ${source}`), "Query them"),
      " or, once the schema or options fit them, ",
      link(replay, "replay them"),
      ".",
    ),
  ];
}

/** @type {import("./table.js").Tab} */
export async function lettersTab(table, signal, reason) {
  const reasons = await query(
    `SELECT error_code, error_path, count(*) AS letters, epoch_ms(max(received_at)) AS ms
     FROM ${sqlName(table, LETTERS)} GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2`,
    signal,
  );
  if (reasons.length === 0)
    return [empty("No dead letters", "A record that the stream refuses is kept here, with the reason.")];
  const list = grid("Reasons", reasons, [
    {
      title: "Reason",
      cell: (row) => link(tableHref(table, "letters", row.error_code, row.error_path), code(row.error_code)),
    },
    { title: "Field", kind: "prose", cell: (row) => clipped(row.error_path) },
    {
      title: "Records",
      kind: "number",
      cell: (row) => gauge(+row.letters / +reasons[0].letters, count(row.letters), "dead letters"),
    },
    { title: "Latest", kind: "number", cell: (row) => fromNow(row.ms) },
  ]);
  const chosen =
    reason.length > 0 && note("Only ", code(reason.join(" ")), ". ", link(tableHref(table, "letters"), "Show all"));
  return [
    section("Reasons", list),
    section(
      "The newest",
      chosen,
      loading(() => newest(table, reason, signal)),
    ),
  ];
}
