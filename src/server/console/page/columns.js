import { query, result } from "./api.js";
import { code, el, loading, quiet, section } from "./dom.js";
import { clipped, grid } from "./grid.js";
import { sqlName } from "./names.js";

/** @param {import("./api.js").Row} column */
function typeOf({ data_type: type, numeric_precision: precision, numeric_scale: scale }) {
  return type === "numeric" && precision ? `numeric(${precision}, ${scale})` : type;
}

/** @param {import("./lake.js").Relation} table @param {AbortSignal} signal */
async function definition(table, signal) {
  const { rows } = await result(`SHOW ${table.kind === "view" ? "VIEW" : "TABLE"} ${sqlName(table)}`, signal);
  return [el("pre", {}, rows[0][0])];
}

/** @type {import("./table.js").Tab} */
export async function columnsTab(table, signal) {
  const list = grid("Columns", await query(`SHOW COLUMNS FROM TABLE ${sqlName(table)}`, signal), [
    { title: "Column", cell: (row) => clipped(row.column_name) },
    { title: "Type", kind: "prose", cell: (row) => code(typeOf(row)) },
    { title: "Nulls", cell: (row) => (row.is_nullable === "NO" ? "not null" : quiet("allowed")) },
    { title: "Default", kind: "prose", cell: (row) => code(row.column_default) },
    { title: "Comment", kind: "prose", cell: (row) => clipped(row.remarks) },
  ]);
  return [
    list,
    section(
      "Definition",
      loading(() => definition(table, signal)),
    ),
  ];
}
