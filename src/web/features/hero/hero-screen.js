import { pageHead } from "../../ui/layout.js";
import { heroSheet } from "./hero-panels.js";

/** @param {number} id */
export function heroScreen(id) {
  return [pageHead("Your hero", "Stronger with every quest, for as long as their health holds."), heroSheet(id, false)];
}
