import { getTagged } from "../../core/api/client.js";
import { asSeen } from "../../core/api/conditional-write.js";
import { figure } from "../../core/format/text.js";

/** @import { Hero } from "../../core/api/types.js" */
/** @import { Write } from "../quest/if-unchanged.js" */

/**
 * @template R
 * @param {number} id The hunter.
 * @param {Hero} hero
 * @param {("level" | "health")[]} stakes What matters besides its class.
 * @param {Write<R>} write
 */
export function onHeroAsSeen(id, hero, stakes, write) {
  /** @param {Hero | null} now */
  function objection(now) {
    if (!now) return "This hero is gone";
    if (now.class !== hero.class) return "This hero has been replaced";
    const moved = stakes.find((stake) => now[stake] !== hero[stake]);
    return moved && `This hero’s ${moved} is now ${figure(now[moved])}`;
  }
  return asSeen(hero, { read: () => getTagged("/hunters/{id}/hero", id), objection, write });
}
