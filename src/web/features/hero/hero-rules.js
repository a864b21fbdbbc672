// The constants for heroes, which are the same in every guild.

import { visitor } from "../../core/api/visitor.js";

/** @import { PotionSize, Rules } from "../../core/api/types.js" */

/** @type {Rules | undefined} */
let rules;

export async function loadHeroRules() {
  rules ??= await visitor.get("/rules");
}

function heroRules() {
  if (!rules) throw new Error("The rules are used before they are loaded.");
  return rules.heroes;
}

export function experienceToLevel() {
  return heroRules().level_up_over;
}

/** @param {PotionSize} size */
export function potionHealing(size) {
  return heroRules().potion_healing[size];
}
