// For each kind of resource: what must still be as it was on the screen for a press to count.

import { asSeen, isSame } from "../api/as-seen.js";
import { getTagged } from "../api/client.js";
import { wareName } from "../game/gear.js";
import { moneyText } from "../game/money.js";
import { STATE_NAMES } from "../game/quests.js";
import { figure, isolated, quoted } from "../game/words.js";

/** @import { Hero, Quest, ShopItem } from "../api/types.js" */

/**
 * @template R
 * @typedef {(etag: string | undefined) => Promise<R>} Write
 */

/**
 * All that a press on a quest agrees to: its terms, who holds it since when, and a result that waits for review.
 * @param {Quest} quest
 */
export function questTerms({ state, objective, reward_coppers, time_limit_seconds, needs_review, ...quest }) {
  const holding = [quest.taken_by?.kind, quest.taken_by?.id, quest.taken_at];
  const result = state === "submitted" && quest.result;
  const pay = [reward_coppers, quest.renown, quest.loot.map(({ item_id: id, quantity }) => [id, quantity])];
  const work = [objective, time_limit_seconds, needs_review, quest.tasks.map(({ key, count }) => [key, count])];
  return { state, holding, result, offer: [pay, work, quest.repeat, quest.seats, quest.starts_at] };
}

/**
 * @template R
 * @param {Quest} quest
 * @param {Write<R>} write
 */
export function onQuestAsSeen(quest, write) {
  const title = quoted(quest.title);
  /** @param {Quest | null} now */
  function objection(now) {
    if (quest.state === "available" && now?.state !== "available") return `${title} has left the board`;
    if (!now) return `${title} is in other hands now, or gone`;
    const [seen, latest] = [questTerms(quest), questTerms(now)];
    if (now.taken_by && !isSame(seen.holding, latest.holding)) {
      return `${title} has since been taken afresh by ${isolated(now.status)}`;
    }
    if (seen.state !== latest.state) return `${title} is now ${STATE_NAMES[now.state].toLowerCase()}`;
    if (seen.result !== latest.result) return `${title} has a new result`;
    return !isSame(seen.offer, latest.offer) && `The terms of ${title} have changed`;
  }
  const read = () => getTagged("/quests/{id}", quest.id);
  return asSeen(quest, { read, objection, write, isUndone: (now) => now?.state === quest.state });
}

/**
 * @template R
 * @param {ShopItem} item
 * @param {{ atItsPrice: boolean }} stakes
 * @param {Write<R>} write
 */
export function onItemAsSeen(item, { atItsPrice }, write) {
  const name = quoted(wareName(item.ware));
  /** @param {ShopItem | null} now */
  function objection(now) {
    if (!now) return `${name} is no longer sold`;
    if (!isSame(now.ware, item.ware)) return `${name} has been replaced by another ware`;
    return (
      atItsPrice && now.price_coppers !== item.price_coppers && `${name} now costs ${moneyText(now.price_coppers)}`
    );
  }
  return asSeen(item, { read: () => getTagged("/shop/items/{id}", item.id), objection, write });
}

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
