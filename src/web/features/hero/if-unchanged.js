import { getTagged } from "../../core/api/client.js";
import { writeIfUnchanged } from "../../core/api/conditional-write.js";
import { numberText } from "../../core/format/text.js";

/** @import { Hero } from "../../core/api/types.js" */
/** @import { Write } from "../../core/api/conditional-write.js" */

/**
 * @template R
 * @param {number} id The hunter.
 * @param {Hero} hero
 * @param {("level" | "health")[]} checked The fields that must be unchanged, besides its class.
 * @param {Write<R>} write
 */
export function ifHeroUnchanged(id, hero, checked, write) {
  /** @param {Hero | null} now */
  function describeChange(now) {
    if (!now) return "This hero is gone";
    if (now.class !== hero.class) return "This hero has been replaced";
    const moved = checked.find((name) => now[name] !== hero[name]);
    return moved && `This hero’s ${moved} is now ${numberText(now[moved])}`;
  }
  return writeIfUnchanged(hero, { read: () => getTagged("/hunters/{id}/hero", id), describeChange, write });
}
