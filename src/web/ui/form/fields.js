// Labelled inputs. `name` is the API's name for the value, which is how a server's error finds its field.

import { metalOf, moneyText, shownCoins, splitCoins } from "../../core/format/money.js";
import { capitalised } from "../../core/format/text.js";
import { h, uniqueId } from "../dom.js";

/** @import { Coin } from "../../core/api/types.js" */
/** @import { Attributes, Child } from "../dom.js" */

/**
 * @template T
 * @typedef {{ element: HTMLElement, read: () => T }} Field
 */

/**
 * @typedef {object} Spec
 * @property {string} name
 * @property {string} label
 * @property {Child} [hint]
 * @property {boolean} [required]
 * @property {string[]} [codes] Error codes that are about this field, such as `username_taken`.
 */

const SHORTEST_PASSWORD = 12;

/** @type {WeakMap<Element, (amount: number) => string>} Formats an amount in the API's unit for its field. */
const formatters = new WeakMap();

/**
 * A server's message, which counts in coppers or seconds, in the units of the field that it is about.
 * @param {Element} field
 * @param {string} message
 */
export function inUnitsOf(field, message) {
  const say = formatters.get(field);
  if (!say) return message;
  const names = shownCoins().flatMap((coin) => [coin.name, coin.plural]);
  const amounts = /(?<=\b(?:from|to|least|most|than|not) )-?\d+\b(?!,\d)(?: coppers| \(.*?\))?/g;
  return message.replace(amounts, (amount, at) => {
    const rest = message.slice(at + amount.length);
    return names.some((name) => rest.startsWith(` ${name}`)) ? amount : say(parseInt(amount));
  });
}

/**
 * @param {Spec} spec
 * @param {HTMLElement} control
 */
export function labelled(spec, control) {
  control.id = uniqueId();
  return withNotes(spec, h("div", "field", h("label", { for: control.id }, spec.label), control), [control]);
}

/**
 * Several controls under one name.
 * @param {Spec} spec
 * @param {HTMLElement} content
 */
export function grouped(spec, content) {
  const group = h("fieldset", "field", h("legend", {}, spec.label), content);
  return withNotes(spec, group, [...content.querySelectorAll("input")]);
}

/**
 * @param {Spec} spec
 * @param {HTMLElement} field
 * @param {HTMLElement[]} controls
 */
function withNotes({ name, hint, codes = [] }, field, controls) {
  const notes = h("div", { id: uniqueId() }, h("p", "field-error"), hint && h("p", "hint", hint));
  for (const control of controls) control.setAttribute("aria-describedby", notes.id);
  field.dataset.field = [name, ...codes].join(" ");
  field.append(notes);
  return field;
}

/**
 * @param {Spec & { value?: string | null, long?: boolean, attributes?: Attributes }} spec
 * @returns {Field<string>}
 */
export function textField(spec) {
  const attributes = { name: spec.name, required: spec.required, autocomplete: "off", dir: "auto", ...spec.attributes };
  const input = spec.long ? h("textarea", { rows: 3, ...attributes }) : h("input", attributes);
  input.value = spec.value ?? "";
  return { element: labelled(spec, input), read: () => input.value };
}

/**
 * One that chooses a password states the rule.
 * @param {Spec} spec
 * @param {"current-password" | "new-password"} autocomplete
 */
export function passwordField(spec, autocomplete) {
  const isChosen = autocomplete === "new-password";
  const hint = isChosen ? h("span", {}, `At least ${SHORTEST_PASSWORD} characters. `, spec.hint) : spec.hint;
  return textField({ ...spec, hint, attributes: { type: "password", autocomplete } });
}

/**
 * A whole number from 0 up; blank reads as NaN, which `orNull` turns into "none".
 * @param {Spec & { value?: number | null, step?: number }} spec
 * @returns {Field<number>}
 */
export function numberField(spec) {
  const { name, required, value, step } = spec;
  const inputmode = step ? "decimal" : "numeric";
  const input = h("input", { type: "number", inputmode, min: 0, name, required, value, step });
  return { element: labelled(spec, input), read: () => input.valueAsNumber };
}

/**
 * A date and time, typed in the user's own zone.
 * @param {Spec & { value?: string | null }} spec
 * @returns {Field<string | null>}
 */
export function dateTimeField(spec) {
  // The Swedish locale has the format that the input needs, except for the T.
  const local = spec.value && new Date(spec.value).toLocaleString("sv").replace(" ", "T").slice(0, -":00".length);
  const field = textField({ ...spec, value: local, attributes: { type: "datetime-local", max: "9998-12-31T23:59" } });
  return { element: field.element, read: () => new Date(field.read()).toJSON() };
}

/** @param {number} value */
export function orNull(value) {
  return Number.isNaN(value) ? null : value;
}

/**
 * @template {string} T
 * @param {Spec & { options: readonly (readonly [T, string])[], value?: string | null }} spec
 * @returns {Field<T>}
 */
export function selectField(spec) {
  const options = spec.options.map(([value, text]) => h("option", { value, selected: value === spec.value }, text));
  const select = h("select", { name: spec.name }, options);
  return { element: labelled(spec, select), read: () => /** @type {T} */ (select.value) };
}

/**
 * Radio buttons drawn as a row of tiles.
 * @template {string} T
 * @param {Spec & { options: readonly (readonly [T, Child])[], value?: string | null }} spec
 * @returns {Field<T>}
 */
export function choiceField(spec) {
  const name = uniqueId();
  const chosen = spec.options.find(([value]) => value === spec.value) ?? spec.options[0];
  const tiles = spec.options.map(([value, content]) =>
    h("label", "choice", h("input", { type: "radio", name, value, checked: value === chosen?.[0] }), content),
  );
  const element = grouped(spec, h("div", "choices", tiles));
  return { element, read: () => /** @type {T} */ (element.querySelector(":checked")?.getAttribute("value")) };
}

/**
 * @param {Spec & { value?: boolean }} spec
 * @returns {Field<boolean>}
 */
export function checkField(spec) {
  const input = h("input", { type: "checkbox", name: spec.name, checked: spec.value });
  const element = labelled(spec, input);
  element.classList.add("check");
  return { element, read: () => input.checked };
}

/**
 * One amount typed in several units, such as gold, silver and copper.
 * @param {Spec} spec
 * @param {[unit: string, value: number | undefined, metal?: string][]} units
 * @param {(amount: number) => string} say Puts an amount of the smallest unit into these.
 * @returns {Field<number[] | null>} Null while every box is blank.
 */
export function unitsField(spec, units, say) {
  const boxes = units.map(([unit, value, metal]) => {
    const input = h("input", { type: "number", inputmode: "numeric", min: 0, placeholder: 0, value });
    return { input, label: h("label", { class: "unit", "data-metal": metal }, input, h("span", {}, unit)) };
  });
  const labels = boxes.map((box) => box.label);
  const element = grouped(spec, h("div", "units", labels));
  formatters.set(element, say);
  return {
    element,
    read: () => (boxes.some(({ input }) => input.value) ? boxes.map(({ input }) => Number(input.value)) : null),
  };
}

/**
 * It keeps the coins that it was opened with, so what was typed means the same if the rulebook changes meanwhile.
 * @param {Spec & { value?: number | null, currency?: Coin[] }} spec
 * @returns {Field<number | null>} Coppers.
 */
export function moneyField(spec) {
  const { currency = shownCoins() } = spec;
  const field = unitsField(
    spec,
    splitCoins(spec.value ?? 0, currency).map(([coin, amount]) => [
      // An abbreviation such as gp is left as it is written.
      coin.plural.length > 2 ? capitalised(coin.plural) : coin.plural,
      typeof spec.value === "number" ? amount : undefined,
      metalOf(coin, currency),
    ]),
    (coppers) => moneyText(coppers, currency),
  );
  return {
    element: field.element,
    read: () => field.read()?.reduce((sum, amount, index) => sum + amount * (currency[index]?.coppers ?? 0), 0) ?? null,
  };
}

/**
 * Fields side by side, where there is room.
 * @param {...{ element: HTMLElement }} fields
 */
export function fieldRow(...fields) {
  return h(
    "div",
    "field-row",
    fields.map((field) => field.element),
  );
}
