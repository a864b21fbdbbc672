import { gearSheet } from "../parts/gear.js";
import { pageHead } from "../ui/layout.js";

/** @param {number} id */
export function gearScreen(id) {
  return [pageHead("Your gear", "Five slots, from head to foot."), gearSheet(id, false)];
}
