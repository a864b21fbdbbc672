// Text for a bundle: the money, renown, items and gear of one transfer.

import { moneyText } from "./money.js";
import { renownText } from "./terms.js";
import { count, isolated, joined, numberText } from "./text.js";

/**
 * @typedef {object} Bundle
 * @property {number} [amount_coppers]
 * @property {number} [renown]
 * @property {{ item_id: number, name: string, quantity: number }[]} loot
 * @property {number[]} [gear_ids]
 * @property {string[]} [gear_names] An open offer does not name the pieces that it asks for.
 */

/**
 * "2 gold, 3 × Rope and Iron helm". Empty if nothing moves that way.
 * @param {Bundle | null | undefined} bundle
 * @param {1 | -1} [sign] With -1, what an award takes back.
 */
export function bundleText(bundle, sign = 1) {
  const {
    amount_coppers: coppers = 0,
    renown = 0,
    loot = [],
    gear_ids: ids = [],
    gear_names: names = [],
  } = bundle ?? {};
  const unnamed = ids.length - names.length;
  const parts = [
    coppers * sign > 0 && moneyText(coppers * sign),
    renown * sign > 0 && renownText(renown * sign),
    ...loot.map(({ name, quantity }) => quantity * sign > 0 && `${numberText(quantity * sign)} × ${isolated(name)}`),
    ...names.map(isolated),
    unnamed > 0 && `${count(unnamed, "piece")} of gear`,
  ];
  return joined(parts.filter((part) => part !== false));
}

/**
 * "received 2 gold and lost 50 XP".
 * @param {Bundle} award
 * @param {[gain: string, loss: string]} [verbs]
 */
export function awardText(award, [gain, loss] = ["received", "lost"]) {
  const [gained, lost] = [bundleText(award), bundleText(award, -1)];
  return [gained && `${gain} ${gained}`, lost && `${loss} ${lost}`].filter(Boolean).join(", and ");
}

/**
 * The bundle as a request body.
 * @param {Bundle} bundle
 */
export function bundleBody({ amount_coppers: coppers, loot, gear_ids: ids }) {
  return {
    amount_coppers: coppers || undefined,
    loot: loot.map(({ item_id, quantity }) => ({ item_id, quantity })),
    gear_ids: ids?.length ? ids : undefined,
  };
}
