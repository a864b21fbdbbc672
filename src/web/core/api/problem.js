import { withNamesIsolated } from "../format/text.js";
import { syncClock } from "./server-clock.js";
import { screenDetail } from "./wording.js";

/** @import { Problem } from "./types.js" */

// `slow` is for requests that read a whole guild. The server's own timeout for others is shorter than `usual`.
const TIMEOUT_MS = { usual: 10_000, slow: 300_000 };

/** An error response or, with status 0, a request that got no response. */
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
 * Like `fetch`, but with a timeout, and any failure is thrown as an ApiError.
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
  const detail = screenDetail(problem);
  throw new ApiError(response.status, { ...problem, detail: detail && withNamesIsolated(detail) });
}

/**
 * A truncated body counts as no response.
 * @param {Response} response
 */
export async function jsonOf(response) {
  if (response.status === 204) return undefined;
  return response.json().catch(() => {
    throw unreachable();
  });
}

/**
 * Whether a failed request may still have been carried out.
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
 * A `catch` handler that turns one expected error code into null.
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
 * The message to show for an error. Bugs in the app are also logged to the console.
 * @param {unknown} error
 */
export function errorText(error) {
  if (error instanceof ApiError) return error.message;
  reportError(error);
  return "Something went wrong on this page. Reload it and try again.";
}
