// An idempotency key belongs to one attempt and its retries. Doing the same thing again later is a new attempt.

import { isOutage, randomKey } from "../../../../clients/javascript/src/index.js";

/** @typedef {{ request: string, key: string }} Write */
/** @typedef {ReturnType<typeof newAttempt>} Attempt */

/** @type {WeakMap<object, Write>} The write behind each error that was a lost response. */
const unanswered = new WeakMap();

/** @type {Set<Write>} The writes that are being retried now. */
const retried = new Set();

export function newAttempt() {
  /** @type {Write | undefined} */
  let lost;
  return {
    /** Whether the last run left a write that may or may not have happened. */
    isUnanswered: () => lost !== undefined,

    /**
     * If the action repeats the write whose response was lost, that write reuses its key.
     * @param {() => unknown} action
     */
    async run(action) {
      const previous = lost;
      if (previous) retried.add(previous);
      try {
        await action();
        lost = undefined;
      } catch (error) {
        lost = isOutage(error) ? (unanswered.get(Object(error)) ?? previous) : undefined;
        throw error;
      } finally {
        if (previous) retried.delete(previous);
      }
    },
  };
}

/**
 * @template T
 * @param {string} request Everything that makes two requests the same.
 * @param {(key: string, isRetry: boolean) => Promise<T>} send
 */
export async function withIdempotencyKey(request, send) {
  const lost = [...retried].find((write) => write.request === request);
  const key = lost?.key ?? randomKey();
  try {
    return await send(key, lost !== undefined);
  } catch (error) {
    if (isOutage(error)) unanswered.set(Object(error), { request, key });
    throw error;
  }
}
