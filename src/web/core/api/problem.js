import { withNamesIsolated } from "../format/text.js";
import { syncClock } from "./server-clock.js";

/** @import { Problem } from "./types.js" */

// The server gives up on its database well within the first, except for work that reads a whole guild.
const TIMEOUT_MS = { usual: 10_000, slow: 300_000 };

/** A refusal by the server, or (with status 0) a request that got no answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {Partial<Problem>} problem
   */
  constructor(status, problem) {
    super(problem.detail ?? `The guild hall answered with status ${status}. Try again in a moment.`);
    this.status = status;
    this.code = problem.code ?? "unknown";
    this.errors = problem.errors ?? [];
    this.problem = problem;
  }
}

export function unreachable() {
  return new ApiError(0, { detail: "The guild hall cannot be reached. Check your connection and try again." });
}

/**
 * Like `fetch`, but everything other than a success is thrown as an ApiError, and a silent server is given up on.
 * @param {string} path
 * @param {RequestInit & { isSlow?: boolean }} init A `signal` takes the place of the time limit.
 */
export async function fetchOrThrow(path, { isSlow, ...init }) {
  const signal = init.signal ?? AbortSignal.timeout(isSlow ? TIMEOUT_MS.slow : TIMEOUT_MS.usual);
  const response = await fetch(`/api/v1${path}`, { cache: "no-store", ...init, signal }).catch(() => {
    throw unreachable();
  });
  syncClock(response);
  if (response.ok) return response;
  // A proxy in front of the server may answer with a page of its own.
  /** @type {Partial<Problem>} */
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, { ...problem, detail: problem.detail && withNamesIsolated(problem.detail) });
}

/**
 * A reply that breaks off is as lost as one that never began.
 * @param {Response} response
 */
export async function jsonOf(response) {
  if (response.status === 204) return undefined;
  return response.json().catch(() => {
    throw unreachable();
  });
}

/**
 * Whether a request failed in a way that says nothing of what became of it.
 * @param {unknown} error
 */
export function isOutage(error) {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

/**
 * @param {unknown} error
 * @param {string} code
 */
export function hasCode(error, code) {
  return error instanceof ApiError && error.code === code;
}

/**
 * A `catch` handler that turns one expected refusal into null.
 * @param {string} code
 * @returns {(error: unknown) => null}
 */
export function nullOn(code) {
  return (error) => {
    if (hasCode(error, code)) return null;
    throw error;
  };
}

/**
 * A sentence for the player. Faults of the app itself also go to the console.
 * @param {unknown} error
 */
export function errorText(error) {
  if (error instanceof ApiError) return error.message;
  reportError(error);
  return "Something went wrong on this page. Reload it and try again.";
}
