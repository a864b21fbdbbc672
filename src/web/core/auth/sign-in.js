// The sign-in, kept in localStorage so that it survives a reload and every tab shares it.

import { randomKey } from "../api/idempotency.js";
import { ApiError, fetchOrThrow, hasCode, jsonOf, nullOn } from "../api/problem.js";

/** @import { InvitationPreview, Tokens } from "../api/types.js" */

/** @typedef {{ access: string, refresh: string, hunterId: number | null, renewalKey?: string, expiresAt?: number }} SignIn */

const KEY_PREFIX = "guildhall.session.";
const LATEST_GUILD_KEY = "guildhall.guild";

// Release 0.2 kept a separate sign-in for the bare address. Its tokens must not outlast a sign-out.
localStorage.removeItem(KEY_PREFIX);

export const guildSlug = guildOfPage();

const KEY = KEY_PREFIX + (guildSlug ?? "");
const OTHER_TAB_WAIT_MS = 1500;
const changes = new EventTarget();

/** @type {Promise<void> | null} */
let renewal = null;
let isLeavingByChoice = false;

/** The bare address stands for a guild that this browser is signed in to, and an empty `?guild=` for none. */
function guildOfPage() {
  const named = new URLSearchParams(location.search).get("guild");
  if (named !== null) return named || undefined;
  const guild = signedInGuild();
  if (guild) history.replaceState(history.state, "", addressOf(guild));
  return guild;
}

/** If there are several, the one that was signed in to last. */
function signedInGuild() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
  const guilds = keys.map((key) => key.slice(KEY_PREFIX.length));
  return guilds.find((guild) => guild === localStorage.getItem(LATEST_GUILD_KEY)) ?? guilds[0];
}

/** @param {string} guild */
function addressOf(guild) {
  return `/?${new URLSearchParams({ guild })}${location.hash}`;
}

export function currentSignIn() {
  return storedAt(KEY);
}

/**
 * @param {string} key
 * @returns {SignIn | null}
 */
function storedAt(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Calls back when someone signs in or out, in any tab, but not when tokens are merely renewed.
 * @param {(wasSignedOut: boolean) => void} listener True if the sign-in ended other than by `signOut` in this tab.
 */
export function onUserChange(listener) {
  let user = currentSignIn()?.hunterId;
  const check = () => {
    const previous = user;
    user = currentSignIn()?.hunterId;
    if (user !== previous) listener(user === undefined && !isLeavingByChoice);
  };
  changes.addEventListener("change", check);
  addEventListener("storage", check);
  addEventListener("storage", () => !location.search && signedInGuild() && location.reload());
}

/**
 * @param {string} username
 * @param {string} password
 * @param {string} [guild] If it is not this page's guild, that guild's page is opened.
 */
export async function signIn(username, password, guild = guildSlug) {
  await enter(await postAnonymously("/auth/login", { username, password, guild }), guild);
}

/**
 * Keeps a sign-in under its guild's slug, so that every address of the guild finds it, and opens that guild.
 * @param {Tokens} tokens
 * @param {string} [slug] Without it, the server is asked.
 */
async function enter(tokens, slug) {
  const guild = slug ?? (await slugOf(tokens));
  await replaceSignIn(guild, tokens);
  if (guild === guildSlug) changes.dispatchEvent(new Event("change"));
  else location.replace(addressOf(guild));
}

/**
 * @param {Tokens} tokens
 * @returns {Promise<string>}
 */
async function slugOf({ access_token: token }) {
  return (await jsonOf(await fetchOrThrow("/guild", { headers: { Authorization: `Bearer ${token}` } }))).slug;
}

/**
 * @param {string} guild
 * @param {Tokens} tokens
 */
async function replaceSignIn(guild, tokens) {
  const replaced = storedAt(KEY_PREFIX + guild);
  localStorage.setItem(LATEST_GUILD_KEY, guild);
  localStorage.setItem(KEY_PREFIX + guild, JSON.stringify(signInOf(tokens)));
  if (replaced) await endOnServer(replaced).catch(() => null);
}

/**
 * @param {string} code
 * @returns {Promise<InvitationPreview>}
 */
export function previewInvitation(code) {
  return postAnonymously("/auth/invitation", { code });
}

/** @param {string} guild */
export function isSignedInTo(guild) {
  return storedAt(KEY_PREFIX + guild) !== null;
}

/**
 * @param {string} guild
 * @param {{ code: string, password: string, username?: string, name?: string }} body
 */
export async function join(guild, body) {
  await enterFromLink(guild, await postAnonymously("/auth/join", body));
}

/** @param {string} code Throws unless it can found a guild. */
export function checkSetupCode(code) {
  return postAnonymously("/auth/setup/check", { code });
}

/** @param {string} code */
export async function signInFromDiscord(code) {
  const tokens = await postAnonymously("/auth/discord", { code });
  await enterFromLink(await slugOf(tokens), tokens);
}

/**
 * Founds the server's first guild, and signs in to it.
 * @param {Record<"code" | "guild_name" | "preset" | "time_zone" | "username" | "password", string>} body
 * @returns {Promise<string>} The guild's slug.
 */
export async function setUp(body) {
  const tokens = await postAnonymously("/auth/setup", body);
  const guild = await slugOf(tokens);
  await enterFromLink(guild, tokens);
  return guild;
}

/**
 * Replaces the history entry, so that the link's code is not kept there.
 * @param {string} guild
 * @param {Tokens} tokens
 */
async function enterFromLink(guild, tokens) {
  await replaceSignIn(guild, tokens);
  history.replaceState(null, "", `/?${new URLSearchParams({ guild })}#/`);
  // A reload keeps the place that the form was scrolled to.
  scrollTo(0, 0);
  location.reload();
}

/** Forgets the tokens at once, and tells the server if it can. */
export function signOut() {
  const stored = currentSignIn();
  if (stored) endOnServer(stored).catch(() => null);
  isLeavingByChoice = true;
  store(null);
  isLeavingByChoice = false;
}

/** @param {SignIn} stored */
async function endOnServer(stored) {
  const logOut = (/** @type {string} */ token) =>
    fetchOrThrow("/auth/logout", { method: "POST", headers: { Authorization: `Bearer ${token}` }, keepalive: true });
  try {
    await logOut(stored.access);
  } catch (error) {
    if (hasCode(error, "unauthorized")) await logOut((await refresh(stored)).access_token);
  }
}

/**
 * Runs a request with the access token, and once more with a new token if that one has expired.
 * @template T
 * @param {(authorization: string) => Promise<T>} request
 * @returns {Promise<T>}
 */
export async function authorized(request) {
  const stored = requireSignIn();
  try {
    // Most visits start with an expired token, and being refused first would cost a round trip.
    if (Date.now() < (stored.expiresAt ?? Infinity)) return await request(`Bearer ${stored.access}`);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
  }
  renewal ??= oneTabAtATime(() => renew(stored)).finally(() => (renewal = null));
  await renewal;
  return request(`Bearer ${requireSignIn().access}`);
}

function requireSignIn() {
  const stored = currentSignIn();
  if (!stored) throw new ApiError(401, { code: "unauthorized", detail: "You have been signed out." });
  return stored;
}

/** @param {SignIn} expired */
async function renew(expired) {
  const isReplaced = () => currentSignIn()?.refresh !== expired.refresh;
  if (isReplaced()) return;
  const tokens = await refresh(expired).catch(nullOn("unauthorized"));
  // A refresh token works once, so a 401 may mean that another tab has used it and is about to store the new one.
  if (!tokens) await new Promise((resolve) => setTimeout(resolve, OTHER_TAB_WAIT_MS));
  if (!isReplaced()) store(tokens && signInOf(tokens));
}

/**
 * The idempotency key is stored with the tokens, so that any tab can retry after a lost response.
 * @param {SignIn} session If it was stored without a key, the end of its access token is used.
 * @returns {Promise<Tokens>}
 */
function refresh({ access, refresh: token, renewalKey = access.slice(-40) }) {
  return postAnonymously("/auth/refresh", { refresh_token: token }, { "Idempotency-Key": renewalKey });
}

/** @param {() => Promise<void>} work */
async function oneTabAtATime(work) {
  // Browsers offer locks only over HTTPS and on localhost.
  await (navigator.locks ? navigator.locks.request(KEY, work) : work());
}

/**
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string>} [extraHeaders]
 */
async function postAnonymously(path, body, extraHeaders) {
  const headers = { "Content-Type": "application/json", ...extraHeaders };
  return jsonOf(await fetchOrThrow(path, { method: "POST", headers, body: JSON.stringify(body) }));
}

/**
 * @param {Tokens} tokens
 * @returns {SignIn}
 */
function signInOf({ access_token: access, refresh_token: token, expires_in: seconds, hunter }) {
  const expiresAt = Date.now() + seconds * 1000;
  return { access, refresh: token, hunterId: hunter?.id ?? null, renewalKey: randomKey(), expiresAt };
}

/** @param {SignIn | null} stored */
function store(stored) {
  if (stored) localStorage.setItem(KEY, JSON.stringify(stored));
  else localStorage.removeItem(KEY);
  changes.dispatchEvent(new Event("change"));
}
