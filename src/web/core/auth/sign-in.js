// The sign-in, kept in localStorage so that it survives a reload and every tab shares it.

import { Guildhall, signInOf } from "../../../../clients/javascript/src/index.js";
import { CLIENT_OPTIONS, visitor } from "../api/visitor.js";

/** @import { SignIn, SignInStore } from "../../../../clients/javascript/src/index.js" */
/** @import { Preset, Tokens } from "../api/types.js" */

const KEY_PREFIX = "guildhall.session.";
const LATEST_GUILD_KEY = "guildhall.guild";

// Release 0.2 kept a separate sign-in for the bare address. Its tokens must not outlast a sign-out.
localStorage.removeItem(KEY_PREFIX);

export const guildSlug = guildOfPage();

const KEY = KEY_PREFIX + (guildSlug ?? "");
const changes = new EventTarget();

/** @type {SignInStore} */
const sharedByTabs = {
  get: currentSignIn,
  set: store,
  // Browsers offer locks only over HTTPS and on localhost.
  lock: async (renew) => await (navigator.locks ? navigator.locks.request(KEY, renew) : renew()),
};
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
  await enter(await visitor.post("/auth/login", { body: { username, password, guild } }), guild);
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
async function slugOf(tokens) {
  return (await new Guildhall({ ...CLIENT_OPTIONS, tokens }).get("/guild")).slug;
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

/** @param {string} code */
export function previewInvitation(code) {
  return visitor.post("/auth/invitation", { body: { code } });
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
  await enterFromLink(guild, await visitor.post("/auth/join", { body }));
}

/** @param {string} code Throws unless it can found a guild. */
export function checkSetupCode(code) {
  return visitor.post("/auth/setup/check", { body: { code } });
}

/** @param {string} code */
export async function signInFromDiscord(code) {
  const tokens = await visitor.post("/auth/discord", { body: { code } });
  await enterFromLink(await slugOf(tokens), tokens);
}

/**
 * Founds the server's first guild, and signs in to it.
 * @param {Record<"code" | "guild_name" | "time_zone" | "username" | "password", string> & { preset: Preset["key"] }} body
 * @returns {Promise<string>} The guild's slug.
 */
export async function setUp(body) {
  const tokens = await visitor.post("/auth/setup", { body });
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
function endOnServer(stored) {
  // The page may be about to close, so the token is tried before any renewal.
  /** @type {SignIn | null} */
  let ending = { ...stored, expiresAt: undefined };
  /** @type {SignInStore} */
  const forgotten = { get: () => ending, set: (renewed) => void (ending = renewed) };
  return new Guildhall({ ...CLIENT_OPTIONS, store: forgotten }).post("/auth/logout", { keepalive: true });
}

/** @param {number | null} [actAs] */
export function signedInClient(actAs) {
  const client = new Guildhall({ ...CLIENT_OPTIONS, store: sharedByTabs });
  return actAs ? client.as(actAs) : client;
}

/** @param {SignIn | null} stored */
function store(stored) {
  if (stored) localStorage.setItem(KEY, JSON.stringify(stored));
  else localStorage.removeItem(KEY);
  changes.dispatchEvent(new Event("change"));
}
