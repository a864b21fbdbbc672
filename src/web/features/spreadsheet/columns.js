// What each kind of sheet can hold, in the guild's own words.

import { may } from "../../core/auth/current-user.js";
import { shownCoins } from "../../core/format/money.js";
import { powerWord, rankName, rankTitle, renownWord } from "../../core/format/terms.js";
import { isolated, optionsOf } from "../../core/format/text.js";
import { RARITIES } from "../../core/ranks.js";
import { countsRenown, ranks, rulebook } from "../../core/rulebook.js";
import { questTypes } from "../quest/quest.js";

/** @import { Outline } from "../../core/api/types.js" */

/** @typedef {keyof typeof NEEDS} Kind */

const NEEDS = /** @type {const} */ ({ hunters: "roster", quests: "quests", items: "rewards" });

const OBJECTIVE_COLUMNS = { gathering: "rarity", escort: "price", subjugation: "power", custom: "rank" };

export function importableKinds() {
  return /** @type {Kind[]} */ (Object.keys(NEEDS)).filter((kind) => may(NEEDS[kind]));
}

/** @param {Kind} kind */
export function columnsHint(kind) {
  const renown = countsRenown() ? `, ${renownWord()}` : "";
  const objective = questTypes().map((type) => OBJECTIVE_COLUMNS[type]);
  const labels = rulebook().characters?.fields.map(({ label }) => `, ${isolated(label)}`);
  return {
    hunters: labels
      ? `Columns: Player, Character, ${powerWord()}${renown}${labels.join("")}, party, money. A player may have several rows, and a known character is updated.`
      : `Columns: username, name, ${powerWord()}${renown}, gender, age, party, external_id, money. A known username updates that hunter.`,
    quests: `Columns: title, type, target, ${objective.join(", ")}, reward${renown}, external_id. A known external_id updates that quest.`,
    items:
      "Columns: name, description, tradable, is_currency, shop_price, shop_price_items, shop_stock, external_id. A known external_id, or else a known name, updates that item.",
  }[kind];
}

/**
 * A column of the API's as an organiser would say it, inside a sentence.
 * @param {Kind} kind
 * @param {string} column Such as `needs_review`, or `money_gold` for a plain number of that coin.
 */
export function columnText(kind, column) {
  const field = rulebook().characters?.fields.find(({ key, label }) => [`profile_${key}`, label].includes(column));
  if (field && kind === "hunters") return isolated(field.label);
  const [, amount, coin] = /^(money|price|reward|shop_price)_(?!items$)(.+)$/.exec(column) ?? [];
  if (amount) return `${amount.replace("_", " ")} in ${coin === "coppers" ? leastCoinPlural() : isolated(coin)}`;
  /** @type {Record<string, string>} */
  const words = {
    power: kind === "hunters" ? powerWord() : "monster’s power",
    renown: renownWord(),
    shop_price_items: "shop price in items",
    renown_reward: `${renownWord()} reward`,
    min_power_each: `least ${powerWord()} of each`,
    max_power_each: `greatest ${powerWord()} of each`,
  };
  return words[column] ?? column.replaceAll("_", " ");
}

function leastCoinPlural() {
  return isolated(shownCoins().at(-1)?.plural);
}

/**
 * An export's read-only columns are expected, so they are not reported as ignored.
 * @param {Outline["headings"][number]} heading
 */
export function isIgnored({ column, read_only: isReadOnly }) {
  return !column && !isReadOnly;
}

/**
 * The missing columns that can take one default value for every row.
 * @param {Outline} outline
 */
export function askableColumns({ missing_columns: missing }) {
  return missing.filter((column) => !["name", "title", "username"].includes(column));
}

/**
 * The values that a column may have, if they are few.
 * @param {string} column
 * @returns {(readonly [string, string])[] | undefined}
 */
export function columnChoices(column) {
  if (column === "rank") return ranks().map(({ key }) => [key, rankTitle(rankName(key))]);
  if (column === "type") return optionsOf(questTypes());
  return column === "rarity" ? optionsOf(RARITIES) : undefined;
}
