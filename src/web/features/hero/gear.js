import { numberText } from "../../core/format/text.js";

/** @import { CharacterGear, Piece, Slot } from "../../core/api/types.js" */

/** @type {Slot[]} */
export const SLOTS = ["head", "torso", "arm", "leg", "foot"];

export const POTION_SIZES = /** @type {const} */ (["small", "medium", "large"]);

/**
 * @param {CharacterGear} loadout
 * @param {Slot} slot
 */
export function wornIn({ head, upper_body: { torso, arm }, lower_body: { leg, foot } }, slot) {
  return { head, torso, arm, leg, foot }[slot] ?? null;
}

/** @param {Piece} piece */
export function pieceStats({ defense, stamina_decrease: stamina, speed_increase: speed }) {
  const stats = [`Defense ${numberText(defense)}`];
  if (typeof stamina === "number") stats.push(`Stamina −${stamina}`);
  if (typeof speed === "number") stats.push(`Speed +${speed.toFixed(1)}`);
  // A line may break between stats, but not inside one.
  return stats.map((stat) => stat.replace(" ", "\u00a0")).join(" · ");
}
