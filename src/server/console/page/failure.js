/** @typedef {{message: string, hint?: string, sqlstate?: string, position?: number}} ServerError */

/** An error in the server's words. `position` counts the characters of the SQL from 1. */
export class Failure extends Error {
  /** @param {ServerError} error */
  constructor({ message, hint, sqlstate, position }) {
    super(message);
    this.hint = hint;
    this.sqlstate = sqlstate;
    this.position = position;
  }
}

/** As `fetch`, with a Failure if there is no answer. @param {string} path @param {RequestInit} request */
export async function reach(path, request) {
  try {
    return await fetch(path, request);
  } catch {
    throw new Failure({ message: "The server does not answer", hint: "Check that frazil serve is still running." });
  }
}
