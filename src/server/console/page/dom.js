// All of the page is built here from nodes, so a string is only ever text.

import { Failure } from "./failure.js";

/** @typedef {Node | string | false | null | undefined} Child  All but nodes and text are left out. */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children));
  return node;
}

/** @param {Element} node @param {Child[]} children */
export function fill(node, ...children) {
  node.replaceChildren(...present(children));
}

/**
 * An element of index.html.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function part(selector, type) {
  const node = document.querySelector(selector);
  if (node instanceof type) return node;
  throw new Error(`the page has no ${selector}`);
}

/** @param {string} href @param {Child[]} children */
export const link = (href, ...children) => el("a", { href }, ...children);

/** @param {Child[]} children */
export const quiet = (...children) => el("span", { className: "quiet" }, ...children);

/** @param {Child[]} children */
export const note = (...children) => el("p", { className: "note" }, ...children);

/** @param {string} text */
export const code = (text) => el("code", {}, text);

/** A word with a dot of the colour that the style sheet has for it. @param {string} word */
export function marked(word) {
  const node = el("span", { className: "marked" }, word);
  node.dataset.kind = word;
  return node;
}

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) => el("section", {}, el("h2", {}, title), ...children);

/** @param {string} title @param {Child[]} advice */
export const empty = (title, ...advice) =>
  el("div", { className: "empty" }, el("strong", {}, title), el("div", {}, ...advice));

/** @param {Record<string, Child>} values  By their labels. */
export function figures(values) {
  const shown = Object.entries(values).filter(([, value]) => value);
  const pairs = shown.map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value)));
  return el("dl", { className: "figures" }, ...pairs);
}

/** @param {unknown} error @param {Child[]} details */
export function problem(error, ...details) {
  const failure = error instanceof Failure ? error : new Failure({ message: String(error) });
  return el(
    "div",
    { className: "problem", role: "alert" },
    el("strong", {}, failure.message),
    failure.sqlstate && quiet(`SQLSTATE ${failure.sqlstate}`),
    ...details,
    failure.hint && el("p", {}, failure.hint),
  );
}

/**
 * Stands in for what `load` gives. A failure stays in its place, and spoils nothing around it.
 * @param {() => Promise<Child[]>} load
 */
export function loading(load) {
  const node = el("div", { className: "stack" });
  const attempt = async () => {
    node.ariaBusy = "true";
    fill(node);
    try {
      fill(node, ...(await load()));
    } catch (error) {
      fill(node, problem(error), el("p", {}, el("button", { onclick: attempt }, "Try again")));
    }
    node.ariaBusy = null;
  };
  attempt();
  return node;
}
