// The token is kept for this tab alone, and is no cookie: a browser never sends it by itself.

import { part } from "./dom.js";
import { reach } from "./failure.js";

const RENEWAL_AGE_MS = 10 * 60_000;
const EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

const dialog = part("#login", HTMLDialogElement);
const form = part("#login form", HTMLFormElement);
const complaint = part("#login-error", HTMLElement);
const logOut = part("#log-out", HTMLButtonElement);

/** @type {{user: string, token: string, issued: number} | null} */
let login = JSON.parse(sessionStorage.getItem("login") ?? "null");
/** @type {(() => void)[]} */
const waiting = [];

function showUser() {
  logOut.hidden = !login;
  logOut.textContent = `Log out ${login?.user}`;
}

/** @param {string} user @param {Record<string, string>} grant */
async function obtainToken(user, grant) {
  const response = await reach("v1/oauth/tokens", { method: "POST", body: new URLSearchParams(grant) });
  const reply = await response.json();
  if (response.status === 401) throw new Error("The user or password is wrong.");
  if (!response.ok) throw new Error(reply.error.message);
  login = { user, token: reply.access_token, issued: Date.now() };
  sessionStorage.setItem("login", JSON.stringify(login));
}

/** The Authorization header, if someone has logged in. @returns {Promise<Record<string, string>>} */
export async function credentials() {
  if (login && Date.now() - login.issued > RENEWAL_AGE_MS) {
    login.issued = Date.now();
    // If the old token has expired too, the request itself will find that out.
    await obtainToken(login.user, { grant_type: EXCHANGE, subject_token: login.token }).catch(() => {});
  }
  return login ? { Authorization: `Bearer ${login.token}` } : {};
}

/** Ends when someone has logged in. The page behind it stays as it is. @returns {Promise<void>} */
export function askForLogin() {
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => waiting.push(resolve));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  complaint.textContent = "";
  const fields = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
  try {
    await obtainToken(fields.client_id, { grant_type: "client_credentials", ...fields });
  } catch (error) {
    complaint.textContent = /** @type {Error} */ (error).message;
    return;
  }
  for (const resume of waiting.splice(0)) resume();
  form.reset();
  dialog.close();
  showUser();
});

dialog.addEventListener("close", () => {
  if (waiting.length > 0 && !dialog.open) dialog.showModal();
});

logOut.addEventListener("click", () => {
  sessionStorage.clear();
  location.reload();
});

showUser();
