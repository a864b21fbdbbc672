// Fields for choosing the money, items and gear of a transfer.

import { moneyText } from "../../core/format/money.js";
import { h, setChildren } from "../../ui/dom.js";
import { checkField, grouped, moneyField } from "../../ui/form/fields.js";
import { pieceStats } from "../hero/gear.js";
import { lootField } from "./loot-field.js";

/** @import { Piece } from "../../core/api/types.js" */
/** @import { Bundle } from "../../core/format/bundles.js" */
/** @import { Field } from "../../ui/form/fields.js" */
/** @import { Choice } from "./loot-field.js" */

/** @typedef {{ coppers?: number, items: Choice[], gear?: Piece[] }} Holdings What there is to choose from. */

/**
 * @param {string} path What the API puts in front of these fields' names.
 * @param {Holdings} supply
 * @returns {Field<Bundle> & { offerGear: (gear: Piece[]) => void }}
 */
export function bundleFields(path, { coppers, items, gear = [] }) {
  const isLimited = coppers !== undefined;
  const money = moneyField({
    name: `${path}amount_coppers`,
    label: "Money",
    hint: isLimited && `You have ${moneyText(coppers)}.`,
    codes: isLimited ? ["insufficient_funds"] : [],
  });
  const loot = lootField({ name: `${path}loot`, label: "Items", codes: isLimited ? ["not_enough_items"] : [] }, items);
  const boxes = h("div");
  /** @type {{ piece: Piece, box: Field<boolean> }[]} */
  let pieces = [];
  const gearSpec = { name: `${path}gear_ids`, label: "Gear", codes: ["gear_not_owned"], hint: "It is taken off." };
  const gearField = grouped(gearSpec, boxes);

  /** @param {Piece[]} choices */
  function offerGear(choices) {
    pieces = choices.map((piece) => ({
      piece,
      box: checkField({ name: `piece-${piece.id}`, label: piece.name, hint: pieceStats(piece) }),
    }));
    setChildren(
      boxes,
      pieces.map(({ box }) => box.element),
    );
    gearField.hidden = !choices.length;
  }

  offerGear(gear);
  return {
    offerGear,
    element: h("div", "form", money.element, items.length > 0 && loot.element, gearField),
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
