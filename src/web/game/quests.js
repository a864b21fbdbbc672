import { optionsOf } from "./words.js";

/** @import { Quest } from "../api/types.js" */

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
