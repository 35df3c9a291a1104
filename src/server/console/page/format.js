// Figures as people read them. One that is not known, "" or undefined, is a dash.

/** @typedef {string | number | undefined} Figure */

const WHOLE = new Intl.NumberFormat("en");
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const BYTE_UNITS = ["B", "KB", "MB", "GB", "TB", "PB"];
/** @type {[number, string][]} */
const TIME_UNITS = [
  [86_400, "d"],
  [3600, "h"],
  [60, "min"],
  [1, "s"],
];

/** @param {(value: number) => string} format */
const ifKnown = (format) => (/** @type {Figure} */ value) =>
  value === "" || value === undefined ? "–" : format(Number(value));

export const count = ifKnown(WHOLE.format);

export const rough = ifKnown(ROUGH.format);

export const bytes = ifKnown((size) => {
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), BYTE_UNITS.length - 1);
  return `${ROUGH.format(size / 1024 ** power)} ${BYTE_UNITS[power]}`;
});

export const percent = ifKnown((share) => (share > 0 && share < 0.001 ? "<0.1%" : `${+(share * 100).toFixed(1)}%`));

export const seconds = ifKnown((span) => {
  const [size, unit] = TIME_UNITS.find(([size]) => span >= size) ?? [0.001, "ms"];
  return `${ROUGH.format(span / size)} ${unit}`;
});

/** Of milliseconds since 1970, in UTC. */
export const time = ifKnown((ms) => new Date(ms).toISOString().slice(0, -5).replace("T", " "));

/** Of milliseconds since 1970: "3 min ago" or "in 20 s". */
export const fromNow = ifKnown((ms) => {
  const span = Math.abs(Date.now() - ms) / 1000;
  const unit = TIME_UNITS.find(([size]) => span >= size);
  if (!unit) return "just now";
  const text = `${Math.floor(span / unit[0])} ${unit[1]}`;
  return ms > Date.now() ? `in ${text}` : `${text} ago`;
});

/** @param {string | number} number @param {string} noun */
export const counted = (number, noun) => `${count(number)} ${noun}${Number(number) === 1 ? "" : "s"}`;
