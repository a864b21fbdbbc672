import { optionsOf } from "./words.js";

/** @import { GuildEvent, Quest } from "../api/types.js" */

export const QUEST_TYPES = optionsOf(/** @type {const} */ (["gathering", "escort", "subjugation"]));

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
 * Whether a quest was taken from its holder, and not given up by them.
 * @param {GuildEvent} abandonment
 */
export function isRelease({ actor }) {
  return actor?.kind !== "hunter";
}
