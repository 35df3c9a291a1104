// Values over time, as stacked bars or as lines. The pointer or the arrow keys read them out.

import { el, fill, marked, quiet } from "./dom.js";
import { time } from "./format.js";

/** @typedef {{from: number, step: number, size: number}} Span  `size` slots of `step` milliseconds. */
/** @typedef {{name: string, values: (number | undefined)[]}} Series  A value for each slot. */
/** @typedef {{span: Span, series: Series[], format: (value: number) => string}} Plot */

const MOST_SLOTS = 120;
const FEWEST_SLOTS = 40;
const DAY_SECONDS = 86_400;
const STEP_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];

/** Slots of a round length that cover these times. @param {number} first @param {number} last @returns {Span} */
export function spanOf(first, last, leastSeconds = 1) {
  const needed = Math.max((last - first) / 1000 / MOST_SLOTS, leastSeconds);
  const step = 1000 * (STEP_SECONDS.find((step) => step >= needed) ?? Math.ceil(needed / DAY_SECONDS) * DAY_SECONDS);
  const end = Math.floor(last / step) + 1;
  const size = Math.max(end - Math.floor(first / step), FEWEST_SLOTS);
  return { from: (end - size) * step, step, size };
}

/**
 * @param {Span} span
 * @param {[number, number][]} points  Times with their values.
 * @param {(a: number, b: number) => number} combine  For those of one slot.
 */
export function slotted({ from, step, size }, points, combine = (a, b) => a + b) {
  /** @type {Series["values"]} */
  const values = Array.from({ length: size });
  for (const [ms, value] of points) {
    const slot = Math.floor((ms - from) / step);
    if (slot >= 0 && slot < size) values[slot] = combine(values[slot] ?? 0, value);
  }
  return values;
}

/** @param {string} tag @param {Record<string, string>} attributes */
function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/** The sum of the series in a slot. @param {Series[]} series @param {number} slot */
const stacked = (series, slot) => series.reduce((sum, { values }) => sum + (values[slot] ?? 0), 0);

/** The top of the scale, whose half is round too. @param {number} value */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value || 1));
  return power * ([1, 2, 4, 6, 8].find((digit) => digit * power >= value) ?? 10);
}

// A slot is 1 wide, and the scale is 1 high.
const OUTLINES = {
  /** @param {Series[]} series @param {number} index @param {number} top */
  bars: (series, index, top) =>
    series[index].values.map((value, slot) => {
      const base = 1 - stacked(series.slice(0, index), slot) / top;
      return value ? `M${slot + 0.12} ${base}h.76v${-Math.max(value / top, 0.012)}h-.76z` : "";
    }),
  /** @param {Series[]} series @param {number} index @param {number} top */
  line: (series, index, top) =>
    series[index].values.map((value, slot, values) => {
      if (value === undefined) return "";
      return `${values[slot - 1] === undefined ? `M${slot} ` : "V"}${1 - value / top}h1`;
    }),
};

/** A chart that can be drawn again and again, and keeps the focus. @param {string} label @param {"bars" | "line"} kind */
export function chart(label, kind) {
  /** @type {Plot | undefined} */
  let plot;
  /** @type {number | undefined} */
  let chosen;
  const legend = el("figcaption");
  const scale = el("div", { className: "scale" });
  const axis = el("div", { className: "axis" });
  const cursor = el("i", { hidden: true });
  const area = el("div", { className: `area ${kind}`, tabIndex: 0, role: "img", ariaLabel: label });

  /** @param {number | undefined} wanted */
  function choose(wanted) {
    if (!plot) return;
    const { span, series, format } = plot;
    const slot = wanted === undefined ? wanted : Math.max(0, Math.min(wanted, span.size - 1));
    chosen = slot;
    cursor.hidden = slot === undefined;
    cursor.style.left = `${(100 * (slot ?? 0)) / span.size}%`;
    cursor.style.width = `${100 / span.size}%`;
    /** @param {number | undefined} value */
    const reading = (value) => (value === undefined && kind === "line" ? "–" : format(value ?? 0));
    const entries = series.map(({ name, values }) =>
      el("span", {}, marked(name), slot !== undefined && el("b", {}, reading(values[slot]))),
    );
    fill(legend, ...entries, slot !== undefined && quiet(time(span.from + slot * span.step)));
  }

  /** @param {Plot} next */
  function draw(next) {
    plot = next;
    const { span, series, format } = next;
    const top = ceiling(Math.max(...Array.from({ length: span.size }, (_, slot) => stacked(series, slot))));
    const picture = shape("svg", { viewBox: `0 0 ${span.size} 1`, preserveAspectRatio: "none" });
    for (const [index, { name }] of series.entries()) {
      picture.append(shape("path", { d: OUTLINES[kind](series, index, top).join(""), "data-kind": name }));
    }
    const isBlank = series.every(({ values }) => values.every((value) => value === undefined));
    fill(area, cursor, picture, isBlank && quiet("Nothing yet"));
    fill(scale, quiet(format(top)), quiet("0"));
    fill(axis, quiet(time(span.from)), quiet(`${time(span.from + span.size * span.step)} UTC`));
    choose(chosen);
  }

  area.onpointermove = (event) => {
    const { left, width } = area.getBoundingClientRect();
    choose(Math.floor(((event.clientX - left) / width) * (plot?.span.size ?? 0)));
  };
  area.onfocus = () => choose(chosen ?? Infinity);
  area.onblur = area.onpointerleave = () => choose(undefined);
  area.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!move) return;
    event.preventDefault();
    choose((chosen ?? 0) + move);
  };
  return { node: el("figure", { className: "chart" }, legend, scale, area, axis), draw };
}
