// The SQL box. There is one, so its results stay and its statement runs on while other pages are looked at.

import { cancelScript, runScript } from "./api.js";
import { el, fill, note, problem, quiet } from "./dom.js";
import { count, counted, seconds } from "./format.js";
import { clipped, grid } from "./grid.js";
import { forgetListings } from "./lake.js";
import { href } from "./names.js";

/** @typedef {import("./api.js").Result} Result */
/** @typedef {{id: string, isCancelled: boolean}} Run */

const MAX_ROWS = 10_000;
const MOST_RESULTS = 50;
const TICK_MS = 200;
const NUMBER_TYPES = ["smallint", "integer", "bigint", "numeric", "real", "double precision"];

const box = el("textarea", { ariaLabel: "SQL", placeholder: "SELECT …", spellcheck: false, autocapitalize: "none" });
const runButton = el("button", { className: "primary", ariaKeyShortcuts: "Control+Enter", onclick: run }, "Run");
const cancelButton = el("button", { ariaKeyShortcuts: "Escape", ariaDisabled: "true", onclick: cancel }, "Cancel");
const status = el("span", { role: "status" });
const elapsed = quiet();
const output = el("div", { className: "stack results" });
const keys = el("span", { className: "quiet keys" }, "Ctrl+Enter runs the selection, or all. Esc cancels.");
const controls = el("div", {}, runButton, cancelButton, status, elapsed, keys);
const editor = el("div", { className: "editor" }, box, controls);

/** @type {Run | undefined} */
let running;

/** @param {Result} result */
function rowsOf({ columns, rows, truncated }) {
  const list = grid(
    "Result",
    rows,
    columns.map(({ name, type }, index) => ({
      title: el("span", {}, name, el("small", {}, type)),
      kind: NUMBER_TYPES.includes(type) ? "number" : undefined,
      cell: ({ [index]: value }) => (value === null ? el("i", { className: "quiet" }, "NULL") : clipped(value)),
    })),
  );
  return [
    note(truncated ? `Only the first ${count(rows.length)} rows. There are more.` : counted(rows.length, "row")),
    list,
  ];
}

/** @param {Result} result */
function shown(result) {
  const notices = result.notices.map((text) => note(`Notice: ${text}`));
  return el(
    "section",
    {},
    ...notices,
    ...(result.columns.length > 0 ? rowsOf(result) : [el("code", {}, result.command)]),
  );
}

/** The line that an error is about, marked from its place on. @param {string} sql @param {number} position */
function excerpt(sql, position) {
  const before = [...sql].slice(0, position - 1).join("");
  const lines = before.split("\n");
  const [, word, rest] = /^([\p{L}\p{N}_]+|.?)(.{0,60})/u.exec(sql.slice(before.length)) ?? [];
  return el("pre", {}, quiet(`Line ${lines.length}: `), lines[lines.length - 1].slice(-60), el("mark", {}, word), rest);
}

/** @param {string} sql @param {string} id  @returns {Promise<string>} How it ended. */
async function execute(sql, id) {
  try {
    const { results, failure } = await runScript(sql, { maxRows: MAX_ROWS, id });
    const isCancelled = failure?.sqlstate === "57014" && running?.isCancelled;
    fill(
      output,
      failure && !isCancelled && problem(failure, failure.position ? excerpt(sql, failure.position) : null),
      failure && results.length > 0 && note(`${counted(results.length, "statement")} ran before that.`),
      results.length > MOST_RESULTS && note(`The last ${MOST_RESULTS} of ${counted(results.length, "statement")}:`),
      ...results.slice(-MOST_RESULTS).map(shown),
    );
    if (results.some(({ columns }) => columns.length === 0)) forgetListings();
    return isCancelled ? "Cancelled" : failure ? "Failed" : "Done";
  } catch (error) {
    fill(output, problem(error, el("p", {}, "If the statements reached it, they may have been committed.")));
    return "Failed";
  }
}

/** @param {Run | undefined} now @param {string} word */
function become(now, word) {
  running = now;
  status.textContent = word;
  runButton.ariaDisabled = String(Boolean(now));
  cancelButton.ariaDisabled = String(!now);
}

async function run() {
  const selection = box.value.slice(box.selectionStart, box.selectionEnd);
  const sql = selection.trim() ? selection : box.value;
  if (running || !sql.trim()) return;
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const started = performance.now();
  const tick = () => fill(elapsed, seconds((performance.now() - started) / 1000));
  const timer = setInterval(tick, TICK_MS);
  fill(output);
  fill(elapsed);
  become({ id, isCancelled: false }, "Running");
  become(undefined, await execute(sql, id));
  clearInterval(timer);
  tick();
}

// The request to cancel can overtake the statement, so it is repeated until the server knows of one.
async function cancel() {
  const target = running;
  if (!target || target.isCancelled) return;
  target.isCancelled = true;
  status.textContent = "Cancelling";
  while (running === target && !(await cancelScript(target.id).catch(() => false))) {
    await new Promise((resolve) => setTimeout(resolve, TICK_MS));
  }
}

box.addEventListener("input", () => {
  // Once edited, the text of a link is the user's draft, which a reload must not replace.
  if (location.hash !== href("sql")) history.replaceState(null, "", href("sql"));
  sessionStorage.setItem("draft", box.value);
});

editor.addEventListener("keydown", (event) => {
  if (event.key === "Escape") cancel();
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  run();
});

/** @param {string} [linked]  The text of a link. */
export function sqlPage(linked) {
  const text = linked ?? (box.value || sessionStorage.getItem("draft") || "");
  if (text !== box.value && !running) for (const node of [output, status, elapsed]) fill(node);
  box.value = text;
  queueMicrotask(() => box.focus());
  return [el("header", {}, el("h1", {}, "SQL")), editor, output];
}
