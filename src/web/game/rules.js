// Previews for forms, worked out from GET /rules. The server has the last word on everything here.

import { fetchOrThrow, jsonOf } from "../api/problem.js";

/** @import { Objective, Rules } from "../api/types.js" */

/** @type {Rules | undefined} */
let rulebook;

export async function loadRules() {
  rulebook ??= await jsonOf(await fetchOrThrow("/rules", {}));
}

export function rules() {
  if (!rulebook) throw new Error("The rules are used before they are loaded.");
  return rulebook;
}

/** @param {number} power */
export function hunterRankOf(power) {
  return rules().hunter_ranks.find((row) => power >= row.min_power && power <= row.max_power)?.rank;
}

export function powerRange() {
  const ranks = rules().hunter_ranks;
  return { min: Math.min(...ranks.map((row) => row.min_power)), max: Math.max(...ranks.map((row) => row.max_power)) };
}

/**
 * The requirements of the rank that this objective has, if it has one.
 * @param {Objective} objective
 */
export function questRankOf(objective) {
  return rules().quest_ranks.find((row) => {
    if (objective.type === "gathering") return objective.rarity === row.herb_rarity;
    if (objective.type === "escort") return objective.price_coppers >= row.min_goods_price_coppers;
    if (objective.type === "custom") return objective.rank === row.rank;
    return objective.power >= row.min_monster_power;
  });
}

/** @param {{ power: number }} hunter */
export function mayJoinParty({ power }) {
  const lowest = rules().hunter_ranks.find((row) => row.rank === rules().party.min_member_rank);
  return power >= (lowest?.min_power ?? 0);
}

/**
 * Whether these hunters together could take a quest of each rank, and if not, why.
 * @param {{ power: number }[]} members
 */
export function partyOutlook(members) {
  const power = members.reduce((sum, member) => sum + member.power, 0);
  const ranks = rules()
    .quest_ranks.filter((row) => row.max_hunters >= rules().party.min_members)
    .map((row) => ({
      ...row,
      missingPower: Math.max(0, row.min_power - power),
      tooMany: members.length > row.max_hunters,
    }));
  return { power, ranks };
}
