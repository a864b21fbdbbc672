// The fields that say what a listing gives.

import { bundleBody } from "../../core/format/bundles.js";
import { optionsOf } from "../../core/format/text.js";
import { h, setChildren } from "../../ui/dom.js";
import {
  choiceField,
  fieldRow,
  grouped,
  moneyField,
  numberField,
  selectField,
  textField,
} from "../../ui/form/fields.js";
import { listField } from "../../ui/form/list-field.js";
import { pieceFields } from "../hero/gear-dialogs.js";
import { POTION_SIZES } from "../hero/gear.js";
import { lotText } from "./currencies.js";
import { lootField } from "./loot-field.js";
import { chanceText, isSold, WARE_KINDS } from "./wares.js";

/** @import { Item, ShopItem } from "../../core/api/types.js" */

/** @typedef {{ weight: number, item_id: number, quantity: number }} Roll */

const MAX_ROLLS = 100;

/**
 * @param {Item[]} items
 * @param {ShopItem["ware"]} [saved]
 * @param {number} [itemId] One of the items, to start with.
 */
export function wareFields(items, saved, itemId) {
  const isOffered = (/** @type {ShopItem["ware"]["kind"]} */ sort) =>
    sort === "item" || sort === "bundle" ? items.length > 0 : isSold(sort);
  const kind = choiceField({
    name: "ware.kind",
    label: "Ware",
    options: optionsOf(WARE_KINDS.filter((sort) => isOffered(sort) || sort === saved?.kind)),
    value: itemId ? "item" : saved?.kind,
  });
  const size = selectField({
    name: "ware.size",
    label: "Size",
    options: optionsOf(POTION_SIZES),
    value: saved?.kind === "potion" ? saved.size : null,
  });
  const which = itemField("ware.item_id", "Which item", items, saved?.kind === "item" ? saved.item_id : itemId);
  const piece = pieceFields("ware.", saved?.kind === "gear" ? saved : undefined);
  const bundle = bundleFields(items, saved?.kind === "bundle" ? saved : undefined);
  const bundleSlot = h("div");

  return {
    content: [kind.element, size.element, which.element, piece.element, bundleSlot],
    preview() {
      size.element.hidden = kind.read() !== "potion";
      which.element.hidden = kind.read() !== "item";
      piece.element.hidden = kind.read() !== "gear";
      bundleSlot.hidden = kind.read() !== "bundle";
      if (bundleSlot.hidden) bundle.element.remove();
      else if (!bundle.element.parentNode) bundleSlot.append(bundle.element);
      bundle.preview();
    },
    read() {
      if (kind.read() === "bundle") return /** @type {const} */ ({ kind: "bundle", ...bundle.read() });
      if (kind.read() === "gear") return /** @type {const} */ ({ kind: "gear", ...piece.read() });
      if (kind.read() === "item") return /** @type {const} */ ({ kind: "item", item_id: Number(which.read()) });
      return /** @type {const} */ ({ kind: "potion", size: size.read() });
    },
  };
}

/**
 * @param {string} name
 * @param {string} label
 * @param {Item[]} items
 * @param {number} [chosen]
 */
function itemField(name, label, items, chosen) {
  return selectField({
    name,
    label,
    options: items.map((item) => [String(item.id), item.name]),
    value: String(chosen),
  });
}

/**
 * @param {Item[]} items
 * @param {Extract<ShopItem["ware"], { kind: "bundle" }>} [saved]
 */
function bundleFields(items, saved) {
  const name = textField({
    name: "ware.name",
    label: "Bundle’s name",
    required: true,
    value: saved?.name,
    hint: "A pack, a recipe, a chest, or an offer to buy something back.",
  });
  const money = moneyField({ name: "ware.amount_coppers", label: "Gives money", value: saved?.amount_coppers || null });
  const loot = lootField({ name: "ware.loot", label: "Gives items", value: saved?.loot }, items);
  /** @param {Roll} roll */
  const rollText = ({ item_id: id, quantity }) => {
    const item = items.find((known) => known.id === id);
    return lotText({ name: item?.name ?? "", quantity: quantity || 0 }, item?.currency);
  };
  const rolls = listField({
    noun: "roll",
    values: /** @type {Roll[]} */ (saved?.rolls ?? []),
    least: 0,
    most: MAX_ROLLS,
    fieldsOf: (roll, index) => rollFields(items, roll, `ware.rolls.${index}.`),
    summarise: (roll) => [rollText(roll), `Weight ${roll.weight || 0}`],
    next: () => ({ weight: 1, item_id: items[0]?.id ?? 0, quantity: 1 }),
  });
  const odds = h("span");
  const draw = grouped({ name: "ware.rolls", label: "And one of these, by chance", hint: odds }, rolls.element);
  return {
    element: h("div", "form", name.element, money.element, items.length > 0 && [loot.element, draw]),
    preview() {
      const weighted = rolls.read().filter((roll) => roll.weight > 0);
      const total = weighted.reduce((sum, roll) => sum + roll.weight, 0);
      setChildren(odds, weighted.map((roll) => `${chanceText(roll.weight / total)} ${rollText(roll)}`).join(" · "));
    },
    read: () => ({
      name: name.read(),
      amount_coppers: money.read(),
      loot: bundleBody({ loot: loot.read() }).loot,
      rolls: rolls.read(),
    }),
  };
}

/**
 * @param {Item[]} items
 * @param {Roll} roll
 * @param {string} path
 */
function rollFields(items, roll, path) {
  const item = itemField(`${path}item_id`, "Item drawn", items, roll.item_id);
  const quantity = numberField({ name: `${path}quantity`, label: "How many", required: true, value: roll.quantity });
  const weight = numberField({ name: `${path}weight`, label: "Weight", required: true, value: roll.weight });
  return {
    element: h("div", "form", item.element, fieldRow(quantity, weight)),
    read: () => ({ weight: weight.read(), item_id: Number(item.read()), quantity: quantity.read() }),
  };
}
