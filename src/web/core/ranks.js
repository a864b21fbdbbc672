// Rank and party calculations for previews in forms, from the guild's rulebook. The server enforces the rules.

import { rankName, rankText } from "./format/terms.js";
import { rangeText } from "./format/text.js";
import { ranks, rulebook } from "./rulebook.js";

/** @import { Objective } from "./api/types.js" */

export const RARITIES = /** @type {const} */ (["rare", "epic", "legendary", "mythical"]);

/** @param {number} power */
export function hunterRankOf(power) {
  return power <= rulebook().max_power ? ranks().findLast((rank) => power >= rank.min_hunter_power) : undefined;
}

export function powerRange() {
  return { min: ranks()[0]?.min_hunter_power ?? 0, max: rulebook().max_power };
}

/**
 * The renown needed for a power, in a guild where renown determines power.
 * @param {number} power
 */
export function renownAt(power) {
  return rulebook().renown_for_power?.[power - powerRange().min - 1] ?? 0;
}

/**
 * The power for this much renown, in a guild where renown determines power.
 * @param {number} renown
 */
export function powerAt(renown) {
  return powerRange().min + (rulebook().renown_for_power ?? []).filter((step) => step <= renown).length;
}

/**
 * The rank that this objective has, if it has one.
 * @param {Objective} objective
 */
export function questRankOf(objective) {
  return ranks().findLast(({ key, herb_rarity: rarity, min_goods_price_coppers: price, min_monster_power: power }) => {
    if (objective.type === "custom") return objective.rank === key;
    if (objective.type === "gathering") return rarity && RARITIES.indexOf(objective.rarity) >= RARITIES.indexOf(rarity);
    if (objective.type === "escort") return objective.price_coppers >= (price ?? Infinity);
    return objective.power >= (power ?? Infinity);
  });
}

/** @param {{ power: number }} hunter */
export function mayJoinParty({ power }) {
  return power >= (ranks().find((rank) => rank.key === rulebook().party.min_member_rank)?.min_hunter_power ?? 0);
}

/** "2 to 5 hunters of rank B or above". */
export function partyRuleText() {
  const { min_members: fewest, max_members: most, min_member_rank: key } = rulebook().party;
  const who = key === ranks()[0]?.key ? "any rank" : `${rankText(rankName(key))} or above`;
  return `${rangeText(fewest, most)} hunters of ${who}`;
}

/** @param {{ max_hunters: number }} terms Of a quest or a rank. */
export function suitsParties(terms) {
  return terms.max_hunters >= rulebook().party.min_members;
}

/**
 * Whether these hunters together could take a quest of each rank, highest first, and if not, why.
 * @param {{ power: number }[]} members
 */
export function partyEligibility(members) {
  const power = members.reduce((sum, member) => sum + member.power, 0);
  const summary = ranks()
    .filter(suitsParties)
    .reverse()
    .map((rank) => ({
      ...rank,
      missingPower: Math.max(0, rank.min_power - power),
      hasWeakMember: members.some((member) => member.power < rank.min_power_each),
      tooMany: members.length > rank.max_hunters,
    }));
  return { power, ranks: summary };
}

/**
 * Why these hunters can take no quest as a party.
 * @param {{ power: number }[]} members
 */
export function whyIneligible(members) {
  const isStrongEnough = ranks().some(
    (rank) =>
      members.every(({ power }) => power >= rank.min_power_each) && partyEligibility(members).power >= rank.min_power,
  );
  return isStrongEnough
    ? "it is too large for the ranks that it is strong enough for"
    : "it is too weak for every rank";
}
