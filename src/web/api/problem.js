/** @import { Problem } from "./types.js" */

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
  }
}

export function unreachable() {
  return new ApiError(0, { detail: "The guild hall cannot be reached. Check your connection and try again." });
}

/**
 * Like `fetch`, but everything other than a success is thrown as an ApiError.
 * @param {string} path
 * @param {RequestInit} init
 */
export async function fetchOrThrow(path, init) {
  const response = await fetch(`/api/v1${path}`, { cache: "no-store", ...init }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  // A proxy in front of the server may answer with a page of its own.
  throw new ApiError(response.status, await response.json().catch(() => ({})));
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
export function explain(error) {
  if (error instanceof ApiError) return error.message;
  reportError(error);
  return "Something went wrong on this page. Reload it and try again.";
}
