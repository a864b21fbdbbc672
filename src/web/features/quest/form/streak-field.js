import { bundleText } from "../../../core/format/bundles.js";
import { numberText } from "../../../core/format/text.js";
import { h } from "../../../ui/dom.js";
import { grouped, moneyField, numberField } from "../../../ui/form/fields.js";
import { listField } from "../../../ui/form/list-field.js";
import { lootField } from "../../economy/loot-field.js";

/** @import { Item } from "../../../core/api/types.js" */
/** @import { Field } from "../../../ui/form/fields.js" */
/** @import { Loot } from "../../economy/loot-field.js" */

/** @typedef {{ streak: number, amount_coppers: number, loot: Loot }} Bonus */

const MAX_BONUSES = 10;
const WEEK = 7;

/**
 * @param {Bonus[]} bonuses
 * @param {Item[]} items
 * @returns {Field<Bonus[]>}
 */
export function streakField(bonuses, items) {
  const list = listField({
    noun: "streak bonus",
    values: bonuses,
    least: 0,
    most: MAX_BONUSES,
    fieldsOf: (bonus, index) => bonusFields(bonus, `streak_bonus.${index}`, items),
    summarise: (bonus) => [bonus.streak ? `Every ${numberText(bonus.streak)} in a row` : "", bundleText(bonus)],
    next: (others) => ({ streak: (others.at(-1)?.streak || 0) + WEEK, amount_coppers: 0, loot: [] }),
  });
  const hint = "Paid on top of the reward. A missed day, week or month starts the streak again.";
  return { element: grouped({ name: "streak_bonus", label: "Streak bonuses", hint }, list.element), read: list.read };
}

/**
 * @param {Bonus} bonus
 * @param {string} path
 * @param {Item[]} items
 * @returns {Field<Bonus>}
 */
function bonusFields(bonus, path, items) {
  const streak = numberField({ name: `${path}.streak`, label: "Times in a row", value: bonus.streak, required: true });
  const amount = moneyField({ name: `${path}.amount_coppers`, label: "Bonus", value: bonus.amount_coppers || null });
  const loot = lootField({ name: `${path}.loot`, label: "Bonus loot", value: bonus.loot }, items);
  return {
    element: h("div", "form", streak.element, amount.element, items.length > 0 && loot.element),
    read: () => ({ streak: streak.read(), amount_coppers: amount.read() ?? 0, loot: loot.read() }),
  };
}
