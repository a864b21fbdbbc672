import { pageHead } from "../../ui/layout.js";
import { gearPanels } from "./gear-panels.js";

/** @param {number} id */
export function gearScreen(id) {
  return [pageHead("Your gear", "Five slots, from head to foot."), gearPanels(id, false)];
}
