// Word that the guild has changed, from the event stream or from this tab's own writes.

/** @type {Set<(type?: string) => void>} */
const listeners = new Set();

/** @param {(type?: string) => void} listener */
export function onChange(listener) {
  listeners.add(listener);
}

/** @param {string} [type] The event's type; without one, anything may have changed. */
export function announceChange(type) {
  for (const listener of listeners) listener(type);
}
