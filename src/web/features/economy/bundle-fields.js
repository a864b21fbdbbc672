// Fields for choosing the money, items and gear of a transfer.

import { moneyText } from "../../core/format/money.js";
import { h } from "../../ui/dom.js";
import { checkField, grouped, moneyField } from "../../ui/form/fields.js";
import { lootField } from "./loot-field.js";

/** @import { Piece } from "../../core/api/types.js" */
/** @import { Bundle } from "../../core/format/bundles.js" */
/** @import { Field } from "../../ui/form/fields.js" */
/** @import { Choice } from "./loot-field.js" */

/** @typedef {{ coppers?: number, items: Choice[], gear?: Piece[] }} Holdings What there is to choose from. */

/**
 * @param {string} path What the API puts in front of these fields' names.
 * @param {Holdings} supply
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
