// Conditional writes: a write is sent only if the resource still matches what the screen showed.

import { emitChange } from "./changes.js";
import { ApiError, hasCode, isOutage } from "./problem.js";

/**
 * @template T
 * @typedef {{ value: T, etag: string | undefined }} Tagged
 */

/**
 * @template R
 * @typedef {(etag: string | undefined) => Promise<R>} Write
 */

export const STALE = "precondition_failed";

// How often a write is tried when irrelevant changes keep failing its If-Match.
export const MAX_TRIES = 5;

/** @type {WeakMap<object, string | undefined>} ETags of unanswered writes, by the object shown. */
const unanswered = new WeakMap();

/**
 * A list's rows have no ETag, so the resource is read, compared with the row, and written under the ETag just read.
 * @template T, R
 * @param {object} seen
 * @param {object} options
 * @param {() => Promise<Tagged<T>>} options.read
 * @param {(now: T | null) => string | false | undefined} options.describeChange Gets null if it was deleted.
 * @param {Write<R>} options.write
 * @param {(now: T | null) => boolean} [options.isUndone] Whether a write with no response clearly had no effect.
 * @returns {Promise<R>}
 */
export async function writeIfUnchanged(seen, { read, describeChange, write, isUndone }) {
  for (let tries = 1; ; tries++) {
    const current = await read().catch(nullIfGone);
    const now = current?.value ?? null;
    // The change may come from this write, whose response was lost. Only an identical retry can tell.
    const isRepeat = unanswered.has(seen) && !isUndone?.(now);
    const etag = isRepeat ? unanswered.get(seen) : current?.etag;
    unanswered.delete(seen);

    const change = !isRepeat && describeChange(now);
    if (change) {
      emitChange({ isFromThisTab: true });
      throw new ApiError(412, { code: STALE, detail: `${change}, so nothing was done.` });
    }
    try {
      return await write(etag);
    } catch (error) {
      if (isOutage(error)) unanswered.set(seen, etag);
      if (!hasCode(error, STALE) || tries === MAX_TRIES) throw error;
    }
  }
}

/** @param {unknown} error */
function nullIfGone(error) {
  if (hasCode(error, "not_found") || hasCode(error, "no_hero")) return null;
  throw error;
}

/**
 * Compares plain data.
 * @param {unknown} first
 * @param {unknown} second
 */
export function isSame(first, second) {
  return JSON.stringify(first) === JSON.stringify(second);
}
