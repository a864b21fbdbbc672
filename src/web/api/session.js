// The sign-in, kept in localStorage so that it survives a reload and every tab shares it.

import { ApiError, fetchOrThrow, nullOn } from "./problem.js";

/** @import { Tokens } from "./types.js" */
/** @typedef {{ access: string, refresh: string, hunterId: number | null }} Session */

export const guildSlug = new URLSearchParams(location.search).get("guild") || undefined;

const KEY = `guildhall.session.${guildSlug ?? ""}`;
const OTHER_TAB_WAIT_MS = 1500;
const changes = new EventTarget();

/** @type {Promise<void> | null} */
let renewal = null;

/** @returns {Session | null} */
export function currentSession() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Calls back when someone signs in or out, in any tab, but not when tokens are merely renewed.
 * @param {() => void} listener
 */
export function onUserChange(listener) {
  let user = currentSession()?.hunterId;
  const check = () => {
    const previous = user;
    user = currentSession()?.hunterId;
    if (user !== previous) listener();
  };
  changes.addEventListener("change", check);
  addEventListener("storage", check);
}

/**
 * @param {string} username
 * @param {string} password
 */
export async function signIn(username, password) {
  remember(await requestTokens("/auth/login", { username, password, guild: guildSlug }));
}

export function forgetSession() {
  localStorage.removeItem(KEY);
  changes.dispatchEvent(new Event("change"));
}

/**
 * Runs a request with the access token, and once more with a new token if that one has expired.
 * @template T
 * @param {(authorization: string) => Promise<T>} request
 * @returns {Promise<T>}
 */
export async function authorized(request) {
  const session = requireSession();
  try {
    return await request(`Bearer ${session.access}`);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    renewal ??= oneTabAtATime(() => renew(session)).finally(() => (renewal = null));
    await renewal;
    return request(`Bearer ${requireSession().access}`);
  }
}

function requireSession() {
  const session = currentSession();
  if (!session) throw new ApiError(401, { code: "unauthorized", detail: "You have been signed out." });
  return session;
}

/** @param {Session} expired */
async function renew(expired) {
  const isReplaced = () => currentSession()?.refresh !== expired.refresh;
  if (isReplaced()) return;
  const tokens = await requestTokens("/auth/refresh", { refresh_token: expired.refresh }).catch(nullOn("unauthorized"));
  // A refresh token works once, so a refusal may only mean that another tab is about to store its successor.
  if (!tokens) await new Promise((resolve) => setTimeout(resolve, OTHER_TAB_WAIT_MS));
  if (isReplaced()) return;
  if (tokens) remember(tokens);
  else forgetSession();
}

/** @param {() => Promise<void>} work */
async function oneTabAtATime(work) {
  // Browsers offer locks only over HTTPS and on localhost.
  await (navigator.locks ? navigator.locks.request(KEY, work) : work());
}

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Tokens>}
 */
async function requestTokens(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await fetchOrThrow(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @param {Tokens} tokens */
function remember(tokens) {
  /** @type {Session} */
  const session = { access: tokens.access_token, refresh: tokens.refresh_token, hunterId: tokens.hunter?.id ?? null };
  localStorage.setItem(KEY, JSON.stringify(session));
  changes.dispatchEvent(new Event("change"));
}
