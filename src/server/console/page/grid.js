// A table of any length. Only one page of it is in the document.

import { el, fill, quiet } from "./dom.js";
import { count } from "./format.js";

/**
 * @template R
 * @typedef {object} Column
 * @property {import("./dom.js").Child} title
 * @property {(row: R) => import("./dom.js").Child} cell
 * @property {(row: R) => number} [order]  Makes it sortable, with the greatest first.
 * @property {"number" | "prose"} [kind]  Right-aligned, or wrapped.
 */

const PAGE_ROWS = 100;
const SHORT_CHARACTERS = 200;

/** Text of any length, which opens if it is long. @param {string} text */
export function clipped(text) {
  if (text.length <= SHORT_CHARACTERS) return el("span", { className: "text" }, text);
  const start = el("summary", {}, el("span", {}, text.slice(0, SHORT_CHARACTERS)));
  const details = el("details", { className: "text" }, start);
  details.ontoggle = () => details.childNodes.length === 1 && details.append(text);
  return details;
}

/** A bar beside a figure. @param {number} share  From 0 to 1. @param {string} label @param {string} [kind] */
export function gauge(share, label, kind = "") {
  const bar = el("i");
  bar.style.setProperty("--share", `${share * 100}%`);
  bar.dataset.kind = kind;
  return el("span", { className: "gauge" }, el("span", {}, label), bar);
}

/** @template R @param {Column<R>} column @param {(order: (row: R) => number) => void} sort */
function heading({ title, order, kind }, sort) {
  const cell = el("th", { scope: "col", className: kind ?? "" });
  const onclick = () => {
    const sign = cell.ariaSort === "descending" ? 1 : -1;
    for (const other of cell.parentElement?.children ?? []) other.ariaSort = null;
    cell.ariaSort = sign === 1 ? "ascending" : "descending";
    if (order) sort((row) => sign * order(row));
  };
  fill(cell, order ? el("button", { className: "plain", onclick }, title) : title);
  return cell;
}

/** @template R @param {string} label @param {R[]} rows @param {Column<R>[]} columns */
export function grid(label, rows, columns) {
  let first = 0;
  let sorted = rows;
  const body = el("tbody");
  const range = quiet();
  const previous = el("button", { onclick: () => turnTo(first - PAGE_ROWS) }, "Previous");
  const next = el("button", { onclick: () => turnTo(first + PAGE_ROWS) }, "Next");

  /** @param {R} row */
  const line = (row) =>
    el("tr", {}, ...columns.map(({ cell, kind }) => el("td", { className: kind ?? "" }, cell(row))));

  /** @param {number} start */
  function turnTo(start) {
    if (start < 0 || start >= rows.length) return;
    first = start;
    const end = Math.min(first + PAGE_ROWS, rows.length);
    fill(body, ...sorted.slice(first, end).map(line));
    range.textContent = `${count(first + 1)}–${count(end)} of ${count(rows.length)}`;
    // A button that is truly disabled would drop the keyboard's focus.
    previous.ariaDisabled = String(first === 0);
    next.ariaDisabled = String(end === rows.length);
    frame.scrollTop = 0;
  }

  /** @param {(row: R) => number} order */
  function sort(order) {
    sorted = rows.toSorted((a, b) => order(a) - order(b));
    turnTo(0);
  }

  const head = el("thead", {}, el("tr", {}, ...columns.map((column) => heading(column, sort))));
  const frame = el("div", { className: "frame" }, el("table", { ariaLabel: label }, head, body));
  turnTo(0);
  const pager = rows.length > PAGE_ROWS && el("div", { className: "pager" }, range, previous, next);
  return el("div", { className: "grid" }, frame, pager);
}
