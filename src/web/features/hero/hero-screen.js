import { pageHead } from "../../ui/layout.js";
import { heroPanels } from "./hero-panels.js";

/** @param {number} id */
export function heroScreen(id) {
  return [
    pageHead("Your hero", "Stronger with every quest, for as long as their health holds."),
    heroPanels(id, false),
  ];
}
