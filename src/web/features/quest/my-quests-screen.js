import { pageHead } from "../../ui/layout.js";
import { hunterQuests } from "./hunter-quests.js";

/** @param {number} id */
export function myQuestsScreen(id) {
  return [pageHead("My quests", "What you and your party have taken on."), ...hunterQuests(id, false)];
}
