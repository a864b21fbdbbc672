// The fields of forms that move things: which, how many, and to whom.

import { api } from "../api/client.js";
import { seal } from "../art/seal.js";
import { moneyText } from "../game/money.js";
import { powerText } from "../game/terms.js";
import { figure, isolated } from "../game/words.js";
import { button } from "../ui/buttons.js";
import { h, setChildren } from "../ui/dom.js";
import { checkField, grouped, moneyField } from "../ui/fields.js";
import { rows } from "../ui/layout.js";
import { picker } from "./picker.js";

/** @import { Card, Piece } from "../api/types.js" */
/** @import { Bundle } from "../game/bundles.js" */
/** @import { Field, Spec } from "../ui/fields.js" */
/** @typedef {{ id: number, name: string, owned?: number }} Choice */
/** @typedef {{ coppers?: number, items: Choice[], gear?: Piece[] }} Supply What there is to choose from. */

const MOST_STACKS = 20;

/**
 * @param {string} path What the API puts in front of these fields' names.
 * @param {Supply} supply
 * @returns {Field<Bundle>}
 */
export function bundleFields(path, { coppers, items, gear = [] }) {
  const isOwn = coppers !== undefined;
  const money = moneyField({
    name: `${path}amount_coppers`,
    label: "Money",
    hint: isOwn && `You have ${moneyText(coppers)}.`,
    codes: isOwn ? ["insufficient_funds"] : [],
  });
  const loot = lootField({ name: `${path}loot`, label: "Items", codes: isOwn ? ["not_enough_items"] : [] }, items);
  const pieces = gear.map((piece) => ({ piece, box: checkField({ name: `piece-${piece.id}`, label: piece.name }) }));
  const boxes = pieces.map(({ box }) => box.element);
  const gearSpec = { name: `${path}gear_ids`, label: "Gear", codes: ["gear_not_owned"], hint: "It is taken off." };
  return {
    element: h(
      "div",
      "form",
      money.element,
      items.length > 0 && loot.element,
      gear.length > 0 && grouped(gearSpec, h("div", {}, boxes)),
    ),
    read() {
      const ticked = pieces.filter(({ box }) => box.read()).map(({ piece }) => piece);
      return {
        amount_coppers: money.read() ?? 0,
        loot: loot.read(),
        gear_ids: ticked.map((piece) => piece.id),
        gear_names: ticked.map((piece) => piece.name),
      };
    },
  };
}

/**
 * A line for each item, and a blank one for the next.
 * @param {Spec} spec
 * @param {Choice[]} items
 * @returns {Field<Bundle["loot"]>}
 */
function lootField(spec, items) {
  const list = h("div", "stacks");
  /** @type {{ select: HTMLSelectElement, quantity: HTMLInputElement }[]} */
  const lines = [];

  function addLine() {
    const place = lines.length + 1;
    const options = items.map(({ id, name, owned }) =>
      h("option", { value: id }, isolated(name), owned !== undefined && ` (you have ${figure(owned)})`),
    );
    const select = h("select", { "aria-label": `Item ${place}` }, h("option", { value: "" }, "No item"), options);
    const quantity = h("input", {
      type: "number",
      inputmode: "numeric",
      value: 1,
      required: true,
      disabled: true,
      "aria-label": `Quantity ${place}`,
    });
    select.addEventListener("input", () => {
      quantity.disabled = !select.value;
      if (lines.every((line) => line.select.value) && lines.length < Math.min(items.length, MOST_STACKS)) addLine();
    });
    lines.push({ select, quantity });
    list.append(select, quantity);
  }

  addLine();
  return {
    element: grouped(spec, list),
    read: () =>
      lines.flatMap(({ select, quantity }) => {
        const item = items.find(({ id }) => String(id) === select.value);
        return item ? { item_id: item.id, name: item.name, quantity: quantity.valueAsNumber } : [];
      }),
  };
}

/**
 * Hunters found by name. The search folds away when no more can be chosen.
 * @param {Spec & { most: number, except: number | null }} spec
 * @returns {Field<Card[]>}
 */
export function huntersField({ most, except, ...spec }) {
  /** @type {Card[]} */
  let chosen = [];
  const list = h("div", { tabindex: -1 });
  const isOpen = (/** @type {Card} */ card) => card.id !== except && !chosen.some(({ id }) => id === card.id);
  const search = picker({
    label: "Find a hunter",
    follows: /^hunter\./,
    isRanked: false,
    load: ({ search: q, cursor }) => api.get("/members", { query: { q, cursor, limit: 4 } }),
    describe: (card) =>
      cardRow(
        card,
        button("Choose", () => choose([...chosen, card]), { about: card.name, disabled: !isOpen(card) }),
      ),
  });

  /** @param {Card[]} cards */
  function choose(cards) {
    chosen = cards;
    const remove = (/** @type {Card} */ card) =>
      button("Remove", () => choose(chosen.filter((other) => other !== card)), { about: card.name });
    setChildren(list, chosen.length > 0 && rows(chosen, (card) => cardRow(card, remove(card))));
    search.element.hidden = chosen.length >= most;
    search.redraw();
    list.focus({ preventScroll: true });
    list.dispatchEvent(new Event("input", { bubbles: true }));
  }

  return { element: grouped(spec, h("div", {}, search.element, list)), read: () => chosen };
}

/**
 * @param {Card} card
 * @param {HTMLElement} end
 */
function cardRow({ id, rank, name, power }, end) {
  return { key: id, lead: seal(rank, "small"), title: name, detail: powerText(power), end };
}
