import { h } from "./dom.js";
import { link, pageHead } from "./layout.js";
import { empty } from "./states.js";

/**
 * The whole screen, for a link that leads nowhere.
 * @param {string} what
 */
export function notFound(what) {
  return [
    pageHead(`No such ${what}`, "The link is wrong, or what it led to is gone."),
    h("div", "panel not-found", empty("door", "The corridor ends in a wall", link("#/", "Back to the hall"))),
  ];
}
