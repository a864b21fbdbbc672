// The window in which a quest or a listing is open.

import { serverNow } from "../api/server-clock.js";
import { startTimeText } from "./time.js";

/** @typedef {{ opens_at?: string | null, closes_at?: string | null }} OpenWindow */

/** @param {string | null | undefined} time */
export function hasPassed(time) {
  return Date.parse(time ?? "") <= serverNow();
}

/** @param {OpenWindow} window */
export function isOpen({ opens_at: opens, closes_at: closes }) {
  return (!opens || hasPassed(opens)) && !hasPassed(closes);
}

/**
 * "Opens Sat, Mar 8, 7:00 PM". Empty if it is open and stays so.
 * @param {OpenWindow} window
 */
export function windowText({ opens_at: opens, closes_at: closes }) {
  if (opens && !hasPassed(opens)) return `Opens ${startTimeText(opens)}`;
  return closes ? `${hasPassed(closes) ? "Closed" : "Closes"} ${startTimeText(closes)}` : "";
}
