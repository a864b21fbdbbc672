// Change notifications, from the event stream or from this tab's own writes.

/** @import { GuildEvent } from "./types.js" */

/**
 * @typedef {object} Change
 * @property {GuildEvent} [event] Without one, anything may have changed.
 * @property {boolean} [isFromThisTab]
 */

/** @type {Set<(change: Change) => void>} */
const listeners = new Set();

/**
 * @param {(change: Change) => void} listener
 * @param {AbortSignal} [signal]
 */
export function onChange(listener, signal) {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
}

/**
 * Calls `check` after each event that matters, and whenever events may have been missed.
 * @param {(event: GuildEvent) => unknown} matters
 * @param {() => unknown} check
 * @param {AbortSignal} signal
 */
export function onEvents(matters, check, signal) {
  onChange(({ event, isFromThisTab }) => (event ? matters(event) : !isFromThisTab) && check(), signal);
}

/** @param {Change} change */
export function emitChange(change) {
  for (const listener of listeners) listener(change);
}
