// Conditional writes to a quest: a click counts only if the quest is still as it was shown.

import { getTagged } from "../../core/api/client.js";
import { isSame, writeIfUnchanged } from "../../core/api/conditional-write.js";
import { isolated, quoted } from "../../core/format/text.js";
import { STATE_NAMES } from "./quest.js";

/** @import { Quest } from "../../core/api/types.js" */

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
export function ifQuestUnchanged(quest, write) {
  const title = quoted(quest.title);
  /** @param {Quest | null} now */
  function describeChange(now) {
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
  return writeIfUnchanged(quest, { read, describeChange, write, isUndone: (now) => now?.state === quest.state });
}
