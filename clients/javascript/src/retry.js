// Retries that never do a thing twice.

import { ApiError, isOutage, isTransient } from "./errors.js";

/** @import { Method } from "./types.js" */

/** The POSTs for which the server stores no response, mostly because it holds a secret. */
const UNSTORED = [
  "/api-keys",
  "/auth/discord",
  "/auth/discord-link",
  "/auth/invitation",
  "/auth/join",
  "/auth/login",
  "/auth/logout",
  "/auth/setup",
  "/auth/setup/check",
  "/calendar-link",
  "/guild/discord/check",
  "/guilds",
  "/hunters/{id}/tokens",
  "/invitations",
  "/invitations/roster",
  "/webhooks",
  "/webhooks/{id}/test",
  // Plain JavaScript lets a caller write the id into the route.
].map((route) => new RegExp(`^${route.replace("{id}", "[^/]+")}$`));

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 15_000;

// crypto.randomUUID is unavailable over plain HTTP, which players on a local network use.
export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @template T
 * @param {{ method: Method, route: string, retries: number, signal?: AbortSignal }} request
 * @param {() => Promise<T>} send
 * @returns {Promise<T | undefined>} Undefined for a DELETE whose response was lost.
 */
export async function withRetries({ method, route, retries, signal }, send) {
  /** @type {ApiError | undefined} An attempt that may have been carried out. */
  let unanswered;
  for (let failures = 0; ; failures++) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof ApiError) || signal?.aborted) throw error;
      if (isOutage(error)) unanswered = error;
      if (unanswered && method === "delete" && error.status === 404) return undefined;

      const couldRepeat = unanswered && method === "post" && UNSTORED.some((pattern) => pattern.test(route));
      const isWorthWaiting = isTransient(error) && (error.retryAfterMs ?? 0) <= LONGEST_DELAY_MS;
      if (couldRepeat || !isWorthWaiting || failures >= retries) {
        throw unanswered && !isFinal(method, error) ? unanswered : error;
      }
      await pause(failures, error.retryAfterMs, signal);
    }
  }
}

/**
 * Whether the refusal of a retry shows that no earlier attempt was carried out. A POST's success would be replayed.
 * Another write may be refused because of its own first attempt.
 * @param {Method} method
 * @param {ApiError} error
 */
function isFinal(method, error) {
  return method === "get" || (method === "post" && !isTransient(error) && ![401, 403].includes(error.status));
}

/**
 * Waits twice as long after each failure, with jitter. It ends early if the signal aborts.
 * @param {number} failures
 * @param {number} [leastMs]
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(failures, leastMs = 0, signal) {
  const delay = Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => {
    const timer = setTimeout(end, signal?.aborted ? 0 : Math.max(delay, leastMs));
    signal?.addEventListener("abort", end);
    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    }
  });
}
