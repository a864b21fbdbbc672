// Tracks whether the guild has sessions. If it has never had one, their tab is hidden.

import { onChange } from "../../../core/api/changes.js";
import { api } from "../../../core/api/client.js";

/** @import { EventData, Quest } from "../../../core/api/types.js" */

export const MOST_SEATS = 20;
const MOST_SIGN_UPS = 100;

let exist = false;

export function hasSessions() {
  return exist;
}

/**
 * Returns true when it finds the guild's first session.
 * @param {AbortSignal} signal Aborts when this user leaves.
 */
export async function loadSessionUse(signal) {
  const { items } = await api.get("/quests", { query: { sign_up: true, state: "any", limit: 1 } });
  if (signal.aborted || exist || !items.length) return false;
  exist = true;
  signal.addEventListener("abort", () => (exist = false));
  return true;
}

/**
 * @param {() => void} onFirst
 * @param {AbortSignal} signal
 */
export function watchSessionUse(onFirst, signal) {
  async function check() {
    // Errors are ignored: reconnecting the stream triggers another check.
    if (await loadSessionUse(signal).catch(() => false)) onFirst();
  }
  onChange(({ event, isOwn }) => {
    const mayBeFirst = event
      ? event.type === "import.completed" || /** @type {EventData} */ (event.data).seats
      : !isOwn;
    if (!exist && mayBeFirst) void check();
  }, signal);
}

/**
 * All of them, in order of arrival.
 * @param {Quest} quest
 */
export async function signUpsOf({ id, signed_up: signedUp }) {
  if (!signedUp) return [];
  return (await api.get("/quests/{id}/sign-ups", { path: { id }, query: { limit: MOST_SIGN_UPS } })).items;
}

/**
 * "3 of 5 taken", "5 of 5 taken, 2 waiting".
 * @param {number} seats
 * @param {number} signedUp
 */
export function seatsText(seats, signedUp) {
  return `${Math.min(signedUp, seats)} of ${seats} taken${signedUp > seats ? `, ${signedUp - seats} waiting` : ""}`;
}
