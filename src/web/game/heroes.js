import { rules } from "./rules.js";

/** @import { PotionSize } from "../api/types.js" */

export function experienceToLevel() {
  return rules().heroes.level_up_over;
}

/** @param {PotionSize} size */
export function potionHealing(size) {
  return rules().heroes.potion_healing[size];
}
