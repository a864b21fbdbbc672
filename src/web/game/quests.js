import { rulebook } from "./rulebook.js";
import { isolated } from "./words.js";

/** @import { EventData, GuildEvent, Quest } from "../api/types.js" */

export const QUEST_TYPES = /** @type {const} */ (["gathering", "escort", "subjugation", "custom"]);

/** The types that this guild posts. */
export function questTypes() {
  return QUEST_TYPES.filter((type) => rulebook().quest_types.includes(type));
}

/**
 * What sort of quest it is, in a word.
 * @param {Quest["objective"]} objective
 */
export function kindOf(objective) {
  return objective.type === "custom" ? isolated(objective.kind) : objective.type;
}

export const STATE_NAMES = {
  available: "On the board",
  taken: "Under way",
  submitted: "Awaiting review",
  completed: "Completed",
};

/** @param {Quest} quest */
export function isHeld(quest) {
  return quest.state === "taken" || quest.state === "submitted";
}

/**
 * Whether a quest was taken from its holder, and not given up by them. Of a party's quest the event does not say
 * whether a hunter acted as a member or as an officer.
 * @param {GuildEvent} abandonment
 */
export function isRelease({ actor, data }) {
  const holder = /** @type {EventData} */ (data).taken_by;
  return actor?.kind !== "hunter" || (holder?.kind === "hunter" && holder.id !== actor.id);
}

/**
 * Who spoke for the guild, to begin a sentence.
 * @param {GuildEvent} event
 */
export function officerOf({ actor }) {
  return actor?.kind === "hunter" ? isolated(actor.name) : "The Guild Master";
}
