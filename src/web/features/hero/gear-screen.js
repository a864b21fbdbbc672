import { pageHead } from "../../ui/layout.js";
import { gearSheet } from "./gear-panels.js";

/** @param {number} id */
export function gearScreen(id) {
  return [pageHead("Your gear", "Five slots, from head to foot."), gearSheet(id, false)];
}
