// Change notifications, from the event stream or from this tab's own writes.

/** @import { GuildEvent } from "./types.js" */

/**
 * @typedef {object} Change
 * @property {GuildEvent} [event] Without one, anything may have changed.
 * @property {boolean} [isOwn] Caused by an action in this tab.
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

/** @param {Change} change */
export function emitChange(change) {
  for (const listener of listeners) listener(change);
}
