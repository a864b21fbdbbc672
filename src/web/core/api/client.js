// Calls of the public API. tsc checks each route, query, body and reply against the OpenAPI document.

import { actingHeader } from "../auth/character.js";
import { authorized } from "../auth/sign-in.js";
import { emitChange } from "./changes.js";
import { withIdempotencyKey } from "./idempotency.js";
import { ApiError, fetchOrThrow, jsonOf } from "./problem.js";

/** @import { Tagged } from "./conditional-write.js" */
/** @import { Call, Method, Operation, Page, Reply, Route } from "./types.js" */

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
 * @returns {<R extends Route<M> & string>(route: R, call?: Call<Operation<M, R>>) => Promise<Reply<Operation<M, R>>>}
 */
function caller(method) {
  return async (route, call = {}) => {
    try {
      return (await send(method, route, call)).value;
    } finally {
      // Also after an error, which often means that the screen was out of date.
      if (method !== "get") emitChange({ isOwn: true });
    }
  };
}

/**
 * @param {Method} method
 * @param {string} route
 * @param {AnyCall} call
 * @returns {Promise<Tagged<any>>}
 */
function send(method, route, call) {
  const url = urlOf(route, call);
  const body = call.body === undefined ? undefined : JSON.stringify(call.body);
  const headers = new Headers(actingHeader(call.actAs));
  if (body) headers.set("Content-Type", "application/json");
  if (call.etag) headers.set("If-Match", call.etag);

  /** @param {string} [key] */
  async function exchange(key) {
    if (key) headers.set("Idempotency-Key", key);
    const response = await authorized((authorization) => {
      headers.set("Authorization", authorization);
      return fetchOrThrow(url, { method: method.toUpperCase(), headers, body, isSlow: call.isSlow });
    });
    return { value: await jsonOf(response), etag: response.headers.get("ETag") ?? undefined };
  }
  const request = JSON.stringify([method, url, body, actingHeader(call.actAs), call.etag]);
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
 * @param {string} route
 * @param {AnyCall} call
 */
export function urlOf(route, { path = {}, query }) {
  const filled = route.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(path[name] ?? ""));
  const given = Object.entries(query ?? {}).filter(
    ([, value]) => value !== undefined && value !== null && value !== "",
  );
  return given.length ? `${filled}?${new URLSearchParams(given)}` : filled;
}

/**
 * Loads every page of a list.
 * @template T
 * @param {(query: { cursor?: string, limit: number }) => Promise<Page<T>>} load
 */
export async function allPages(load) {
  /** @type {T[]} */
  const items = [];
  /** @type {string | undefined} */
  let cursor;
  do {
    const page = await load({ cursor, limit: 100 });
    items.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return items;
}
