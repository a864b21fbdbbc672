// Conditional writes to a quest: a click counts only if the quest is still as it was shown.

import { getTagged } from "../../core/api/client.js";
import { isSame, writeIfUnchanged } from "../../core/api/conditional-write.js";
import { isolated, quoted } from "../../core/format/text.js";
import { STATE_NAMES } from "./quest.js";

/** @import { Write } from "../../core/api/conditional-write.js" */
/** @import { Quest } from "../../core/api/types.js" */

/**
 * Fields that may change without stopping a click. Every other field is compared, so a new one needs nothing here.
 * @type {Set<keyof Quest | "share_coppers">}
 */
const IGNORED = new Set([
  // Descriptive.
  "id",
  "title",
  "description",
  "description_blocks",
  "note",
  "external_id",
  "metadata",
  "run_of",
  // Derived from fields that are compared. Only some lists have the share.
  "rank",
  "rank_name",
  "reward_text",
  "share_coppers",
  "status",
  "hunters",
  "created_at",
  "due_at",
  "completed_at",
  // Eligibility, which the server checks.
  "min_power",
  "min_power_each",
  "max_power_each",
  "max_hunters",
  "requires",
  "signed_up",
  "seats_taken",
  "host_name",
  "mine",
]);

/**
 * What a click on a quest agrees to: its terms, who took it and when, and a result that awaits review.
 * @param {Quest} quest
 */
export function questTerms({ state, taken_by: holder, taken_at: takenAt, result, loot, tasks, ...rest }) {
  const fields = Object.keys(rest).filter((name) => !IGNORED.has(/** @type {keyof Quest} */ (name)));
  return {
    state,
    holding: [holder?.kind, holder?.id, takenAt],
    result: state === "submitted" && result,
    offer: [
      loot.map(({ item_id: id, quantity }) => [id, quantity]),
      tasks.map(({ key, count }) => [key, count]),
      fields.sort().map((name) => [name, Reflect.get(rest, name)]),
    ],
  };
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
