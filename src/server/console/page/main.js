// Shows the page that the address names, and takes the keys that work everywhere.

import { empty, fill, link, part } from "./dom.js";
import { forgetListings } from "./lake.js";
import { currentPlace, href, MAIN_DATABASE } from "./names.js";
import { overviewPage } from "./overview.js";
import { sqlPage } from "./sql.js";
import { tablePage } from "./table.js";
import { showTree } from "./tree.js";

const THEMES = ["auto", "light", "dark"];

const main = part("main", HTMLElement);
const themeButton = part("#theme", HTMLButtonElement);

let visit = new AbortController();

/** @param {string[]} place @param {AbortSignal} signal */
function pageAt([page, ...rest], signal) {
  if (page === "table" && rest.length >= 3) {
    const [database, schema, name, ...tab] = rest;
    const table = { database, schema, name };
    showTree(database, table);
    return tablePage(table, tab, signal);
  }
  if (page === "" || page === "lake") {
    const [database = MAIN_DATABASE] = rest;
    showTree(database);
    return overviewPage(database, signal);
  }
  showTree();
  if (page === "sql") return sqlPage(rest[0]);
  return [empty("There is no such page", link(href(), "Go to the overview"))];
}

// Leaving a page cancels its queries.
function show() {
  visit.abort();
  visit = new AbortController();
  fill(main, ...pageAt(currentPlace(), visit.signal));
  document.title = [main.querySelector("h1")?.textContent, "Frazil"].filter(Boolean).join(" · ");
  main.scrollTop = 0;
  if (!part("#tree", HTMLElement).contains(document.activeElement)) main.focus();
}

function refresh() {
  forgetListings();
  show();
}

/** @param {string} theme */
function useTheme(theme) {
  document.documentElement.dataset.theme = theme;
  themeButton.textContent = `Theme: ${theme}`;
  themeButton.onclick = () => {
    const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length];
    localStorage.setItem("theme", next);
    useTheme(next);
  };
}

/** @param {string} key */
function shortcut(key) {
  if (key === "/") return () => part("#find", HTMLInputElement).select();
  if (key === "o") return () => location.assign(href());
  if (key === "s") return () => location.assign(href("sql"));
  if (key === "r") return refresh;
  const tab = /^[1-9]$/.test(key) && main.querySelector(`.tabs a:nth-child(${key})`);
  return tab instanceof HTMLElement ? () => tab.click() : undefined;
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  const act = !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey && shortcut(event.key);
  if (!act) return;
  event.preventDefault();
  act();
});
addEventListener("hashchange", show);
part("#refresh", HTMLButtonElement).onclick = refresh;
part("#skip", HTMLButtonElement).onclick = () => main.focus();
useTheme(localStorage.getItem("theme") ?? THEMES[0]);
show();
