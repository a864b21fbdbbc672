import { isolated, numberText, optionsOf } from "../../../core/format/text.js";
import { RARITIES } from "../../../core/ranks.js";
import { h } from "../../../ui/dom.js";
import { fieldRow, moneyField, numberField, orNull, selectField, textField } from "../../../ui/form/fields.js";
import { listField } from "../../../ui/form/list-field.js";

/** @import { RulebookRank } from "../../../core/api/types.js" */
/** @import { FormContext } from "./editor.js" */

const MAX_RANKS = 12;
const LONGEST_KEY = 20;
const THRESHOLDS = /** @type {const} */ ([
  ["gathering", "herb_rarity", RARITIES[0]],
  ["escort", "min_goods_price_coppers", 0],
  ["subjugation", "min_monster_power", 0],
]);

/**
 * @param {RulebookRank[]} values
 * @param {() => FormContext} context
 */
export function rankListFields(values, context) {
  return listField({
    noun: "rank",
    values,
    most: MAX_RANKS,
    fieldsOf: (rank, index) => rankFields(rank, index, context()),
    summarise: ({ name, min_hunter_power: power }) => [
      isolated(name),
      power >= 0 && `from ${context().power} ${numberText(power)}`,
    ],
    next(ranks) {
      const highest = /** @type {RulebookRank} */ (ranks.at(-1));
      const unreached = { herb_rarity: null, min_goods_price_coppers: null, min_monster_power: null };
      return { ...highest, ...unreached, key: "", name: "", min_hunter_power: highest.min_hunter_power + 1 };
    },
  });
}

/**
 * A type of quest can be posted only if some rank takes it. If none does, the lowest takes them all.
 * @param {RulebookRank[]} ranks
 * @param {string[]} types
 * @returns {RulebookRank[]}
 */
export function withThresholds(ranks, types) {
  const missing = THRESHOLDS.filter(([type, key]) => types.includes(type) && ranks.every((rank) => rank[key] === null));
  const lowest = Object.fromEntries(missing.map(([, key, value]) => [key, value]));
  return ranks.map((rank, index) => (index === 0 ? { ...rank, ...lowest } : rank));
}

/**
 * @param {RulebookRank} rank
 * @param {number} index
 * @param {FormContext} setting
 */
function rankFields(rank, index, { power, renown: renownWord, currency, types, heroes }) {
  const at = `ranks.${index}`;
  /** @type {(key: "min_hunter_power" | "min_power" | "min_power_each" | "max_hunters" | "renown" | "experience", label: string) => ReturnType<typeof numberField>} */
  const number = (key, label) => numberField({ name: `${at}.${key}`, label, required: true, value: rank[key] });
  /** @type {(key: "min_reward_coppers" | "min_goods_price_coppers", label: string, hint?: string) => ReturnType<typeof moneyField>} */
  const money = (key, label, hint) => moneyField({ name: `${at}.${key}`, label, hint, value: rank[key], currency });
  const never = "Blank if none reach it.";

  const name = textField({ name: `${at}.name`, label: "Name", required: true, value: rank.name });
  const key = textField({
    name: `${at}.key`,
    label: "Key",
    value: rank.key,
    hint: "For programs. Blank uses the name.",
  });
  const from = number("min_hunter_power", `Hunters from ${power}`);
  const each = number("min_power_each", `Least ${power} of each`);
  const together = number("min_power", `Least ${power} in total`);
  const team = number("max_hunters", "Most hunters");
  const reward = money("min_reward_coppers", "Minimum reward");
  const renown = number("renown", `Gives ${renownWord}`);
  const experience = number("experience", "Gives heroes experience");
  const herb = selectField({
    name: `${at}.herb_rarity`,
    label: "Herbs from rarity",
    options: [["", "None"], ...optionsOf(RARITIES)],
    value: rank.herb_rarity,
  });
  const monster = numberField({
    name: `${at}.min_monster_power`,
    label: `Monsters from ${power}`,
    value: rank.min_monster_power,
    hint: never,
  });
  const goods = money("min_goods_price_coppers", "Goods from price", never);
  experience.element.hidden = !heroes;
  herb.element.hidden = !types.includes("gathering");
  goods.element.hidden = !types.includes("escort");
  monster.element.hidden = !types.includes("subjugation");

  const keyOfName = () => [...name.read().replace(/[^\p{L}\p{N}_-]/gu, "")].slice(0, LONGEST_KEY).join("");
  return {
    element: h(
      "div",
      "form",
      fieldRow(name, key, from),
      h("h4", {}, "A quest of this rank"),
      fieldRow(each, together, team),
      reward.element,
      fieldRow(renown, experience, herb, monster),
      goods.element,
    ),
    read: () => ({
      key: key.read().trim() || keyOfName(),
      name: name.read(),
      min_hunter_power: from.read(),
      min_power: together.read(),
      min_power_each: each.read(),
      max_hunters: team.read(),
      min_reward_coppers: reward.read() ?? 0,
      experience: experience.read(),
      renown: renown.read(),
      herb_rarity: herb.read() || null,
      min_goods_price_coppers: goods.read(),
      min_monster_power: orNull(monster.read()),
    }),
  };
}
