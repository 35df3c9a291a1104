// The routes that the console reads through.

import { Failure, reach } from "./failure.js";
import { askForLogin, credentials } from "./login.js";

/**
 * @typedef {object} Result
 * @property {string} command
 * @property {string[]} notices
 * @property {{name: string, type: string}[]} columns
 * @property {(string | null)[][]} rows
 * @property {boolean} truncated
 */
/** @typedef {Record<string, string>} Row  By the names of its columns. A null is "". */

const MOST_ROWS = 100_000;

/**
 * A request that was refused for want of a login has done nothing, so it is safe to send again.
 * @param {string} path
 * @param {RequestInit} request
 */
async function call(path, request) {
  for (;;) {
    const response = await reach(path, { ...request, headers: { ...request.headers, ...(await credentials()) } });
    if (response.status !== 401) return response;
    await askForLogin();
  }
}

/**
 * The results of the statements that succeeded, and the failure of the next. Aborting cancels them.
 * @param {string} sql
 * @param {{maxRows: number, id?: string, signal?: AbortSignal}} options
 * @returns {Promise<{results: Result[], failure?: Failure}>}
 */
export async function runScript(sql, { maxRows, id = "", signal }) {
  const request = { method: "POST", headers: { "Content-Type": "application/sql" }, body: sql, signal };
  const { results = [], error } = await (await call(`sql?max_rows=${maxRows}&id=${id}`, request)).json();
  return { results, failure: error && new Failure(error) };
}

/** Whether the server had a script of this id running. @param {string} id */
export async function cancelScript(id) {
  return (await call(`sql/${id}`, { method: "DELETE" })).ok;
}

/** The result of the last statement. @param {string} sql @param {AbortSignal} [signal] */
export async function result(sql, signal) {
  const { results, failure } = await runScript(sql, { maxRows: MOST_ROWS, signal });
  if (failure) throw failure;
  return results[results.length - 1];
}

/** @param {string} sql @param {AbortSignal} [signal] @returns {Promise<Row[]>} */
export async function query(sql, signal) {
  const { columns, rows } = await result(sql, signal);
  return rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index] ?? ""])));
}

/**
 * A table's samples in /metrics, by their names less `frazil_`.
 * @param {import("./names.js").Table} table
 * @param {AbortSignal} signal
 */
export async function metrics({ schema, name }, signal) {
  const response = await call("metrics", { signal });
  if (!response.ok) throw new Failure((await response.json()).error);
  const label = `{table="${`${schema}.${name}`.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"} `;
  /** @type {Partial<Record<string, number>>} */
  const samples = {};
  for (const line of (await response.text()).split("\n")) {
    const brace = line.indexOf("{");
    if (!line.startsWith(label, brace)) continue;
    samples[line.slice("frazil_".length, brace)] = Number(line.slice(brace + label.length));
  }
  return samples;
}
