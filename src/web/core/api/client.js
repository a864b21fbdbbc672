// Calls of the public API. tsc checks each route, query, body and reply against the OpenAPI document.

import { paginate } from "../../../../clients/javascript/src/index.js";
import { playedCharacter } from "../auth/character.js";
import { signedInClient } from "../auth/sign-in.js";
import { emitChange } from "./changes.js";
import { withIdempotencyKey } from "./idempotency.js";
import { ApiError } from "./problem.js";
import { SLOW_TIMEOUT_MS } from "./visitor.js";

/** @import { Tagged } from "./conditional-write.js" */
/** @import { BodyOf, Method, Operation, Page, QueryOf, Reply, Route } from "../../../../clients/javascript/src/types.js" */

/**
 * What a call of this operation may carry. `actAs` is the character being played, unless given; null is the user.
 * @template O
 * @typedef {{
 *   path?: Record<string, string | number>,
 *   query?: QueryOf<O>,
 *   body?: BodyOf<O>,
 *   actAs?: number | null,
 *   etag?: string,
 *   isSlow?: boolean,
 * }} Call
 */

/** @typedef {Omit<Call<unknown>, "query" | "body"> & { query?: unknown, body?: unknown }} AnyCall */

export const api = {
  get: caller("get"),
  post: caller("post"),
  put: caller("put"),
  patch: caller("patch"),
  delete: caller("delete"),
};

/**
 * A GET that also gives the ETag, for the write that follows.
 * @template {Route<"get">} R
 * @param {R} route
 * @param {number} [id]
 * @returns {Promise<Tagged<Reply<Operation<"get", R>>>>}
 */
export function getTagged(route, id) {
  return send("get", route, { path: id ? { id } : {} });
}

/**
 * @template {Method} M
 * @param {M} method
 * @returns {<R extends Route<M>>(route: R, call?: Call<Operation<M, R>>) => Promise<Reply<Operation<M, R>>>}
 */
function caller(method) {
  return async (route, call = {}) => {
    try {
      return (await send(method, route, call)).value;
    } finally {
      // Also after an error, which often means that the screen was out of date.
      if (method !== "get") emitChange({ isFromThisTab: true });
    }
  };
}

/**
 * @param {Method} method
 * @param {string} route
 * @param {AnyCall} call
 * @returns {Promise<Tagged<any>>}
 */
function send(method, route, { actAs = playedCharacter(), isSlow, query, ...rest }) {
  const call = { ...rest, query: filledIn(query), timeoutMs: isSlow ? SLOW_TIMEOUT_MS : undefined };
  /** @param {string} [idempotencyKey] */
  const exchange = (idempotencyKey) => signedInClient(actAs).request(method, route, { ...call, idempotencyKey });
  const request = JSON.stringify([method, route, call, actAs]);
  if (method === "post") return withIdempotencyKey(request, exchange);
  if (method !== "delete") return exchange();
  // The server stores no response to a DELETE. If its retry finds nothing, the first one went through.
  return withIdempotencyKey(request, (_, isRetry) =>
    exchange().catch((error) => {
      if (isRetry && error instanceof ApiError && error.status === 404) return { value: undefined, etag: undefined };
      throw error;
    }),
  );
}

/**
 * A query without the filters that are left blank.
 * @param {unknown} query
 */
export function filledIn(query) {
  return Object.fromEntries(Object.entries(query ?? {}).filter(([, value]) => value !== ""));
}

/**
 * Loads every page of a list.
 * @template T
 * @param {(query: { cursor?: string, limit: number }) => Promise<Page<T>>} load
 */
export async function allPages(load) {
  /** @type {T[]} */
  const items = [];
  for await (const item of paginate((cursor) => load({ cursor, limit: 100 }))) items.push(item);
  return items;
}
