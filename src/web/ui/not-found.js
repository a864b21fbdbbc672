import { h } from "./dom.js";
import { link, pageHead } from "./layout.js";
import { empty } from "./states.js";

/**
 * The screen for a link to something that does not exist.
 * @param {string} what
 */
export function notFound(what) {
  return [
    pageHead(`No such ${what}`, "The link is wrong, or what it led to is gone."),
    h("div", "panel not-found", empty("door", "The corridor ends in a wall", link("#/", "Back to the hall"))),
  ];
}
