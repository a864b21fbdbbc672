// A user's tokens, and renewing them.

import { ApiError } from "./errors.js";
import { randomKey } from "./retry.js";

/** @typedef {import("./types.js").Schemas["Tokens"]} Tokens */

/**
 * Plain data, which can be saved as JSON.
 * @typedef {object} SignIn
 * @property {string} access
 * @property {string} refresh
 * @property {number | null} hunterId Null for the Guild Master.
 * @property {string} [renewalKey] The next refresh's `Idempotency-Key`, so that anyone can repeat it after a lost response.
 * @property {number} [expiresAt] By this device's clock.
 */

/**
 * Where a sign-in is kept. A refresh token works once, so whoever saves a sign-in must save each renewal.
 * @typedef {object} SignInStore
 * @property {() => SignIn | null} get
 * @property {(signIn: SignIn | null) => void} set Gets null when the sign-in has ended.
 * @property {(renew: () => Promise<void>) => Promise<void>} [lock] For a store that several tabs or processes share.
 */

const OTHER_HOLDER_WAIT_MS = 1500;

/** @type {WeakMap<SignInStore, Promise<void>>} */
const renewals = new WeakMap();

/**
 * @param {Tokens} tokens
 * @returns {SignIn}
 */
export function signInOf({ access_token: access, refresh_token: refresh, expires_in: seconds, hunter }) {
  const expiresAt = Date.now() + seconds * 1000;
  return { access, refresh, hunterId: hunter?.id ?? null, renewalKey: randomKey(), expiresAt };
}

/**
 * @param {SignIn | null} signIn
 * @returns {SignInStore}
 */
export function memoryStore(signIn) {
  return { get: () => signIn, set: (next) => void (signIn = next) };
}

/**
 * Runs a request with the access token, and once more with a new token if that one has expired.
 * @template T
 * @param {SignInStore} store
 * @param {(token: string, key: string) => Promise<Tokens>} refresh
 * @param {(token: string) => Promise<T>} request
 * @returns {Promise<T>}
 */
export async function withAccessToken(store, refresh, request) {
  const stored = required(store);
  try {
    // Most visits start with an expired token, and being refused first would cost a round trip.
    if (Date.now() < (stored.expiresAt ?? Infinity)) return await request(stored.access);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
  }
  if (!renewals.has(store)) {
    const work = () => renew(store, stored, refresh);
    const renewal = (store.lock ? store.lock(work) : work()).finally(() => renewals.delete(store));
    renewals.set(store, renewal);
  }
  await renewals.get(store);
  return request(required(store).access);
}

/** @param {SignInStore} store */
function required(store) {
  const stored = store.get();
  if (!stored) throw new ApiError(401, { code: "unauthorized", detail: "You have been signed out." });
  return stored;
}

/**
 * @param {SignInStore} store
 * @param {SignIn} expired
 * @param {(token: string, key: string) => Promise<Tokens>} refresh
 */
async function renew(store, expired, refresh) {
  const isReplaced = () => store.get()?.refresh !== expired.refresh;
  if (isReplaced()) return;
  const tokens = await refresh(expired.refresh, expired.renewalKey ?? expired.access.slice(-40)).catch((error) => {
    if (error instanceof ApiError && error.code === "unauthorized") return null;
    throw error;
  });
  // Another holder of the store may have used the refresh token, and be about to store the new one.
  if (!tokens && store.lock) await new Promise((resolve) => setTimeout(resolve, OTHER_HOLDER_WAIT_MS));
  if (!isReplaced()) store.set(tokens && signInOf(tokens));
}
