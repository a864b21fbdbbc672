// The current user's permissions, which decide what screens offer. The server enforces them.

import { onEvents } from "../api/changes.js";
import { allPages, api } from "../api/client.js";
import { isSame } from "../api/conditional-write.js";
import { hasCode } from "../api/problem.js";
import { chooseCharacter, playedCharacter, restoreCharacter } from "./character.js";
import { ALL_PERMISSIONS, allows } from "./permissions.js";

/** @import { EventData, Hunter, Permission } from "../api/types.js" */

/** @typedef {{ hunterId: number | null, permissions: Permission[] }} Access */

/** @type {Access} */
let access = { hunterId: null, permissions: [] };
let latest = 0;
/** @type {number[]} Loaded only for an officer who can review or pay. */
let characterIds = [];

/** @param {Permission} permission */
export function may(permission) {
  return allows(access.permissions, permission);
}

/** The hunter being played: the user or one of their characters. Null for the Guild Master. */
export function ownHunter() {
  return access.hunterId;
}

export function isMaster() {
  return access.hunterId === null;
}

/** @param {number} hunterId Whose hero and gear are to be used. */
export function mayUseHeroAndGear(hunterId) {
  return may("rewards") || hunterId === access.hunterId;
}

/** @param {number} hunterId An officer neither judges nor pays themselves or their own characters. */
export function isOwn(hunterId) {
  return hunterId === access.hunterId || characterIds.includes(hunterId);
}

/** @param {number} hunterId */
export function mayReward(hunterId) {
  return may("rewards") && !isOwn(hunterId);
}

/** @param {Hunter} hunter Needs all of that hunter's permissions, to prevent privilege escalation. */
export function mayManage(hunter) {
  return may("roster") && hunter.permissions.every(may);
}

/** @param {Hunter} hunter Only the Guild Master deletes or retires an officer. */
export function mayRemove(hunter) {
  return may("roster") && (isMaster() || !hunter.permissions.length);
}

/** @param {Hunter} hunter */
export function maySetPassword(hunter) {
  return may("act") && mayManage(hunter);
}

/**
 * Reloads the permissions when they may have changed. Returns a function that reloads them now.
 * @param {number} player
 * @param {() => void} onChanged
 * @param {AbortSignal} signal
 */
export function watchAccess(player, onChanged, signal) {
  async function check() {
    // Errors are ignored: reconnecting the stream triggers another check.
    const hasChanged = !signal.aborted && (await loadAccess(player).catch(() => false));
    if (hasChanged && !signal.aborted) onChanged();
  }
  onEvents(
    ({ type, data }) => type.startsWith("hunter.") && isOwn(/** @type {EventData} */ (data).hunter_id ?? 0),
    check,
    signal,
  );
  return check;
}

/**
 * Returns whether the permissions have changed.
 * @param {number | null} player Who signed in; null for the Guild Master.
 */
export async function loadAccess(player) {
  const requestId = ++latest;
  const loaded = await fetchAccess(player);
  const characters = await charactersOfOfficer(loaded);
  if (requestId !== latest) return false;
  characterIds = characters.map(({ id }) => id);
  if (isSame(loaded, access)) return false;
  access = loaded;
  return true;
}

/** @param {Access} officer */
function charactersOfOfficer({ hunterId: id, permissions }) {
  if (id === null || !permissions.some((held) => held === "review" || held === "rewards")) return [];
  return allPages((query) => api.get("/hunters/{id}/characters", { path: { id }, query }));
}

/**
 * @param {number | null} player
 * @returns {Promise<Access>}
 */
async function fetchAccess(player) {
  restoreCharacter(player);
  if (player === null) return { hunterId: null, permissions: ALL_PERMISSIONS };
  const id = playedCharacter() ?? player;
  try {
    // A token's permissions can lag by two seconds. Intersecting shows a loss at once, and a gain once it works.
    const [token, hunter] = await Promise.all([api.get("/auth/me"), api.get("/hunters/{id}", { path: { id } })]);
    return { hunterId: id, permissions: token.permissions.filter((held) => allows(hunter.permissions, held)) };
  } catch (error) {
    const isGone = id !== player && ["forbidden", "not_found", "suspended"].some((code) => hasCode(error, code));
    if (!isGone) throw error;
    chooseCharacter(player, player);
    return fetchAccess(player);
  }
}
