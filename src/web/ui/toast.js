import { icon } from "../art/icons.js";
import { h } from "./dom.js";

const SHOWN_MS = { good: 5000, bad: 9000 };
const MOST_AT_ONCE = 3;

/**
 * @param {string} message
 * @param {"good" | "bad"} [tone]
 */
export function toast(message, tone = "good") {
  const shelf = document.getElementById("toasts");
  const note = h("p", `toast ${tone}`, icon(tone === "good" ? "check" : "warning"), h("span", {}, message));
  shelf?.append(note);
  if (shelf && shelf.childElementCount > MOST_AT_ONCE) shelf.firstElementChild?.remove();
  setTimeout(() => note.remove(), SHOWN_MS[tone]);
}
