/** @typedef {Partial<import("./types.js").Schemas["Problem"]>} Problem */

/** An error response or, with status 0, a request that got no response. Branch on `code`, and show `message`. */
export class ApiError extends Error {
  /** @override */
  name = "ApiError";

  /**
   * @param {number} status
   * @param {Problem} problem
   * @param {{ retryAfterMs?: number, cause?: unknown }} [options]
   */
  constructor(status, problem, { retryAfterMs, ...options } = {}) {
    const isLate = options.cause instanceof DOMException && options.cause.name === "TimeoutError";
    const silence = isLate ? "Guildhall did not answer in time." : "Guildhall cannot be reached.";
    const fallback = status ? `Guildhall answered with status ${status}.` : silence;
    super(problem.detail ?? fallback, options);
    this.status = status;
    this.code = problem.code ?? "unknown";
    this.errors = problem.errors ?? [];
    this.problem = problem;
    this.retryAfterMs = retryAfterMs;
    /** @type {string | undefined} After an outage, the key under which the POST can be sent again. */
    this.idempotencyKey = undefined;
  }
}

/**
 * Whether a failed request may still have been carried out.
 * @param {unknown} error
 */
export function isOutage(error) {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

/**
 * Whether the same request may succeed later.
 * @param {unknown} error
 */
export function isTransient(error) {
  return (
    error instanceof ApiError &&
    (isOutage(error) || [408, 429].includes(error.status) || error.code === "idempotency_key_in_use")
  );
}
