// Calls of the public API. tsc checks each route, query, body and reply against the OpenAPI document.

import { announceChange } from "./changes.js";
import { ApiError, fetchOrThrow } from "./problem.js";
import { authorized } from "./session.js";

/** @import { Call, Method, Operation, Reply, Route } from "./types.js" */
/** @typedef {{ path?: Record<string, string | number>, query?: unknown, body?: unknown, actAs?: number, etag?: string }} AnyCall */

/**
 * Keys of POSTs whose outcome is unknown. Repeating one reuses its key, so that it cannot act twice.
 * @type {Map<string, string>}
 */
const unanswered = new Map();

export const api = {
  get: caller("get"),
  post: caller("post"),
  put: caller("put"),
  patch: caller("patch"),
  delete: caller("delete"),
};

/**
 * A GET that also gives the ETag, for the edit that follows.
 * @template {Route<"get">} R
 * @param {R} route
 * @param {number} id
 * @returns {Promise<{ value: Reply<Operation<"get", R>>, etag: string | undefined }>}
 */
export async function getForEdit(route, id) {
  const response = await send("get", route, { path: { id } });
  return { value: await response.json(), etag: response.headers.get("ETag") ?? undefined };
}

/**
 * @template {Method} M
 * @param {M} method
 * @returns {<R extends Route<M> & string>(route: R, call?: Call<Operation<M, R>>) => Promise<Reply<Operation<M, R>>>}
 */
function caller(method) {
  return async (route, call = {}) => {
    try {
      const response = await send(method, route, call);
      return response.status === 204 ? undefined : await response.json();
    } finally {
      // A refusal is news too: it often means that the screen was out of date.
      if (method !== "get") announceChange();
    }
  };
}

/**
 * @param {Method} method
 * @param {string} route
 * @param {AnyCall} call
 */
async function send(method, route, call) {
  const url = urlOf(route, call);
  const body = call.body === undefined ? undefined : JSON.stringify(call.body);
  const fingerprint = JSON.stringify([method, url, body, call.actAs]);
  const key = method === "post" ? (unanswered.get(fingerprint) ?? randomKey()) : null;
  unanswered.delete(fingerprint);

  const headers = new Headers();
  if (body) headers.set("Content-Type", "application/json");
  if (key) headers.set("Idempotency-Key", key);
  if (call.etag) headers.set("If-Match", call.etag);
  if (call.actAs) headers.set("Act-As-Hunter", String(call.actAs));

  try {
    return await authorized((authorization) => {
      headers.set("Authorization", authorization);
      return fetchOrThrow(url, { method: method.toUpperCase(), headers, body });
    });
  } catch (error) {
    if (key && error instanceof ApiError && (error.status === 0 || error.status >= 500))
      unanswered.set(fingerprint, key);
    throw error;
  }
}

/**
 * @param {string} route
 * @param {AnyCall} call
 */
function urlOf(route, { path = {}, query }) {
  const filled = route.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(path[name] ?? ""));
  const given = Object.entries(query ?? {}).filter(
    ([, value]) => value !== undefined && value !== null && value !== "",
  );
  return given.length ? `${filled}?${new URLSearchParams(given)}` : filled;
}

// crypto.randomUUID is missing over plain HTTP, which is how a table of players on one network connects.
export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
