// Tracks whether the guild has sessions. If it has never had one, their tab is hidden.

import { onEvents } from "../../../core/api/changes.js";
import { api } from "../../../core/api/client.js";
import { serverNow } from "../../../core/api/server-clock.js";
import { signedInPlayer } from "../../../core/auth/character.js";
import { may, ownHunter } from "../../../core/auth/current-user.js";
import { count } from "../../../core/format/text.js";
import { rulebook } from "../../../core/rulebook.js";

/** @import { EventData, PublicQuest, Quest, Seating, SignUp } from "../../../core/api/types.js" */

export const MAX_SEATS = 20;
const MAX_SIGN_UPS = 100;
// How long a session without a length counts as going on.
const EVENING_SECONDS = 6 * 3600;

/** @type {Record<Seating, string>} Who gets the seats. */
export const SEATING_NAMES = {
  first_come: "The first to sign up",
  longest_wait: "Those who have waited longest",
  chosen: "Those whom the host chooses",
};

let exist = false;

export function hasSessions() {
  return exist;
}

/** Players may have to propose the first. */
export function listsSessions() {
  return exist || Boolean(rulebook().players_propose);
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
  onEvents(
    ({ type, data }) => type === "import.completed" || /** @type {EventData} */ (data).seats,
    () => exist || check(),
    signal,
  );
}

/**
 * All of them, the seated first.
 * @param {Quest} quest
 */
export async function signUpsOf({ id, signed_up: signedUp }) {
  if (!signedUp) return [];
  return (await api.get("/quests/{id}/sign-ups", { path: { id }, query: { limit: MAX_SIGN_UPS } })).items;
}

/**
 * "3 of 5 seats taken", "5 of 5 seats taken, 2 waiting", "7 signed up for 5 seats".
 * @param {PublicQuest} quest
 */
export function seatsText({ seats, seats_taken: taken, signed_up: signedUp, awaits_seating: isUndecided }) {
  const all = count(seats ?? 0, "seat");
  if (isUndecided) return `${signedUp} signed up for ${all}`;
  return `${taken} of ${all} taken${signedUp > taken ? `, ${signedUp - taken} waiting` : ""}`;
}

/**
 * @param {Quest} quest
 * @param {SignUp} signUp
 */
export function placeText({ awaits_seating: isUndecided, seats_taken: taken }, { seated, position }) {
  if (isUndecided) return "Signed up";
  return seated ? "Seated" : `Waiting, no. ${position - taken}`;
}

/** @param {Quest} quest */
export function isOver({ starts_at: start, duration_seconds: seconds }) {
  return start !== null && Date.parse(start) + (seconds ?? EVENING_SECONDS) * 1000 < serverNow();
}

/** @param {Quest} quest */
export function isHost({ host_id: host }) {
  return host !== null && [ownHunter(), signedInPlayer()].includes(host);
}

/** @param {Quest} quest Whether the user may seat, start, cancel and settle it. */
export function mayRun(quest) {
  return may("review") || isHost(quest);
}

/** @param {Quest} quest */
export function hostOf({ host_id: id, host_name: name }) {
  return id && name ? { id, name } : undefined;
}
