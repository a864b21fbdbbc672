const numbers = new Intl.NumberFormat("en");
const lists = new Intl.ListFormat("en-GB");

const RIGHT_TO_LEFT =
  "[\\u0590-\\u08ff\\u200f\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const RIGHT_TO_LEFT_RUNS = new RegExp(`${RIGHT_TO_LEFT}(?:[^A-Za-z,;:()“”"]*${RIGHT_TO_LEFT})?`, "gu");
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

const EXCERPT = { letters: 240, lines: 5 };

/**
 * A user's text, made safe to put in a line with other words: right-to-left text would reorder its neighbours.
 * @param {string | null | undefined} text
 */
export function isolated(text) {
  const plain = (text ?? "").replace(DIRECTION_CONTROLS, "");
  return plain.search(RIGHT_TO_LEFT_RUNS) < 0 ? plain : `\u2068${plain}\u2069`;
}

/**
 * Isolates right-to-left runs in a server message, in which users' text is not marked.
 * @param {string} sentence
 */
export function withNamesIsolated(sentence) {
  return sentence.replace(DIRECTION_CONTROLS, "").replace(RIGHT_TO_LEFT_RUNS, isolated);
}

/** @param {{ by?: string | null, via?: string | null }} entry Of the ledger. */
export function byline({ by, via }) {
  return by && ` · by ${isolated(by)}${via ? ` via ${isolated(via)}` : ""}`;
}

/** @param {string} text A user's. */
export function quoted(text) {
  return `“${isolated(excerptOf(text))}”`;
}

/** @param {string} text */
export function excerptOf(text) {
  const start = [...text].slice(0, EXCERPT.letters).join("").split("\n", EXCERPT.lines).join("\n");
  return start === text ? text : `${start.trimEnd()}…`;
}

/** @param {number} value */
export function numberText(value) {
  return numbers.format(value);
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${numberText(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/**
 * @param {number} least
 * @param {number} most
 */
export function rangeText(least, most) {
  return least === most ? numberText(least) : `${numberText(least)} to ${numberText(most)}`;
}

/**
 * @param {string[]} names Users' text.
 * @param {(string | undefined)[]} [asides] For each name, an optional note in brackets.
 */
export function listed(names, asides = []) {
  return lists.format(
    names.map((name, index) => isolated(name) + (asides[index] ? ` (${isolated(asides[index])})` : "")),
  );
}

/** @param {string[]} phrases In which users' text is already isolated. */
export function joined(phrases) {
  return lists.format(phrases);
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Options for a field, from the API's lower-case values.
 * @template {string} T
 * @param {readonly T[]} values
 * @returns {[T, string][]}
 */
export function optionsOf(values) {
  return values.map((value) => [value, capitalised(value)]);
}

/**
 * The entries of a typed list, without blank ones.
 * @param {string} text
 * @param {string | RegExp} separator
 */
export function splitList(text, separator) {
  return text
    .split(separator)
    .map((entry) => entry.trim())
    .filter(Boolean);
}
