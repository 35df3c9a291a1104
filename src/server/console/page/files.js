import { query, result } from "./api.js";
import { empty, loading, note, section } from "./dom.js";
import { bytes, count, counted, percent } from "./format.js";
import { clipped, gauge, grid } from "./grid.js";
import { sqlName } from "./names.js";

/** @typedef {import("./names.js").Table} Table */

// Iceberg stores a time partition as a number of these since 1970. That of a day is a date already.
/** @type {Record<string, (units: number) => string>} */
const PERIODS = {
  year: (years) => String(1970 + years),
  month: (months) => new Date(Date.UTC(1970, months)).toISOString().slice(0, -17),
  hour: (hours) => new Date(hours * 3_600_000).toISOString().slice(0, -8).replace("T", " "),
};

/**
 * How to show a partition field's values. A transform's field is named after its column, and never as a column is.
 * @param {string} field
 * @param {import("./api.js").Row[]} columns
 * @returns {(value: string | null) => string}
 */
function valueText(field, columns) {
  const [, source, unit] = /^(.*)_(year|month|hour)$/s.exec(field) ?? [];
  const isPeriod =
    columns.some((column) => column.column_name === source && /^(date|timestamp)/.test(column.data_type)) &&
    !columns.some((column) => column.column_name === field);
  return (value) => (value === null ? "NULL" : isPeriod ? PERIODS[unit](Number(value)) : value);
}

/** @param {Table} table @param {AbortSignal} signal */
async function partitionsOf(table, signal) {
  const source = sqlName(table, "$partitions");
  const [shape, columns] = await Promise.all([
    result(`SELECT * FROM ${source} LIMIT 0`, signal),
    query(`SHOW COLUMNS FROM TABLE ${sqlName(table)}`, signal),
  ]);
  const isPartitioned = shape.columns.some(({ name }) => name === "partition");
  const totals = [
    "file_count",
    "total_data_file_size_in_bytes",
    "record_count",
    "position_delete_record_count",
    "equality_delete_record_count",
  ];
  const found = await result(
    `SELECT ${totals.join(", ")}${isPartitioned ? ', unnest("partition")' : ""} FROM ${source}`,
    signal,
  );
  const fields = found.columns.slice(totals.length).map(({ name }) => ({ name, text: valueText(name, columns) }));
  const partitions = found.rows.map((row, place) => {
    const [files, size, stored, deleted, byKey] = row.map(Number);
    const share = Math.min(deleted / (stored || 1), 1);
    return { place, files, size, stored, share, byKey, values: row.slice(totals.length) };
  });
  return { fields, partitions: partitions.reverse(), truncated: found.truncated };
}

/** By powers of four. @param {Table} table @param {AbortSignal} signal */
async function sizes(table, signal) {
  const classes = await query(
    `SELECT floor(log2(greatest(file_size_in_bytes, 1)) / 2) AS power, count(*) AS files, sum(file_size_in_bytes) AS size
     FROM ${sqlName(table, "$files")} WHERE content = 0 GROUP BY 1 ORDER BY 1`,
    signal,
  );
  const most = Math.max(...classes.map((row) => +row.files));
  const list = grid("File sizes", classes, [
    { title: "Size of a file", cell: (row) => `${bytes(4 ** +row.power)} to ${bytes(4 ** (+row.power + 1))}` },
    { title: "Files", kind: "number", cell: (row) => gauge(+row.files / most, count(row.files)) },
    { title: "Together", kind: "number", cell: (row) => bytes(row.size) },
  ]);
  return [list];
}

/** @type {import("./table.js").Tab} */
export async function filesTab(table, signal) {
  const { fields, partitions, truncated } = await partitionsOf(table, signal);
  if (partitions.length === 0) return [empty("No files", "The table holds no rows.")];
  /** @typedef {(typeof partitions)[number]} Partition */
  /** @typedef {import("./grid.js").Column<Partition>} Column */
  const largest = partitions.reduce((most, { size }) => Math.max(most, size), 1);
  /** @param {Partition} row */
  const average = (row) => row.size / (row.files || 1);
  /** @type {Column[]} */
  const keys = fields.map(({ name, text }, index) => ({
    title: name,
    cell: (row) => clipped(text(row.values[index])),
    order: index === 0 ? (row) => row.place : undefined,
  }));
  /** @type {Column} */
  const byKey = {
    title: "Equality deletes",
    kind: "number",
    cell: (row) => count(row.byKey),
    order: (row) => row.byKey,
  };
  const list = grid("Partitions", partitions, [
    ...(keys.length > 0 ? keys : [{ title: "Partition", cell: () => "The whole table" }]),
    { title: "Files", kind: "number", cell: (row) => count(row.files), order: (row) => row.files },
    { title: "Average file", kind: "number", cell: (row) => bytes(average(row)), order: average },
    {
      title: "Size",
      kind: "number",
      cell: (row) => gauge(row.size / largest, bytes(row.size)),
      order: (row) => row.size,
    },
    { title: "Stored rows", kind: "number", cell: (row) => count(row.stored), order: (row) => row.stored },
    {
      title: "Deleted",
      kind: "number",
      cell: (row) => gauge(row.share, percent(row.share), "delete"),
      order: (row) => row.share,
    },
    ...(partitions.some((row) => row.byKey > 0) ? [byKey] : []),
  ]);
  return [
    section(counted(partitions.length, "partition"), list, truncated && note("There are more. These are the first.")),
    section(
      "File sizes",
      loading(() => sizes(table, signal)),
    ),
  ];
}
