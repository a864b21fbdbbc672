// Filters are kept in the address, so that a reload or the Back button finds them again.

import { rankTitle } from "../core/format/terms.js";
import { ranks } from "../core/rulebook.js";
import { h } from "./dom.js";
import { selectField, textField } from "./form/fields.js";
import { saveFilters } from "./history-state.js";
import { empty } from "./states.js";

/** @import { Rank } from "../core/api/types.js" */
/** @import { Field } from "./form/fields.js" */

const TYPING_PAUSE_MS = 200;

/** @param {string} name */
export function savedFilter(name) {
  return new URLSearchParams(location.hash.split("?")[1]).get(name);
}

/**
 * @param {string} label
 * @param {string} placeholder What else it looks in.
 */
export function searchFilter(label, placeholder) {
  const attributes = { type: "search", maxlength: 120, placeholder };
  return textField({ name: "q", label, value: savedFilter("q"), attributes });
}

/**
 * @template {string} T
 * @param {string} name
 * @param {string} label
 * @param {readonly (readonly [T, string])[]} options
 */
export function selectFilter(name, label, options) {
  return selectField({ name, label, options, value: savedFilter(name) });
}

/**
 * @param {Record<string, Field<string>>} fields
 * @param {() => unknown} apply
 * @param {string} [label] Tells it from another on the same screen.
 */
export function filterBar(fields, apply, label) {
  const bar = h(
    "div",
    { class: "filters", role: "search", "aria-label": label },
    Object.values(fields).map((field) => field.element),
  );
  afterTyping(bar, () => {
    const chosen = Object.entries(fields).flatMap(([name, field]) => (field.read() ? [[name, field.read()]] : []));
    saveFilters(new URLSearchParams(chosen));
    apply();
  });
  return bar;
}

/**
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
export function afterTyping(element, action) {
  let timer = 0;
  element.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => element.isConnected && action(), TYPING_PAUSE_MS);
  });
}

/** @param {{ remembered: boolean }} options Whether it starts from the value in the address. */
export function rankFilter({ remembered } = { remembered: true }) {
  const options = ranks()
    .map(({ key, name }) => /** @type {[Rank, string]} */ ([key, rankTitle(name)]))
    .reverse();
  const value = remembered ? savedFilter("rank") : null;
  return selectField({ name: "rank", label: "Rank", options: [["", "Any rank"], ...options], value });
}

export function noMatches() {
  return empty("search", "Nothing matches", "Try fewer filters, or another spelling.");
}
