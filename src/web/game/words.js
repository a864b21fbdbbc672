const numbers = new Intl.NumberFormat("en");
const lists = new Intl.ListFormat("en-GB");

/** @param {number} value */
export function figure(value) {
  return numbers.format(value);
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @param {string[]} names */
export function listed(names) {
  return lists.format(names);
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
