// Tracks whether the guild has items and sells any. Without items, their screens are hidden.

import { onEvents } from "../../core/api/changes.js";
import { allPages, api } from "../../core/api/client.js";
import { isSame } from "../../core/api/conditional-write.js";
import { may } from "../../core/auth/current-user.js";
import { rulebook } from "../../core/rulebook.js";

export const AFFECTS_BAG =
  /^(item\.|import\.|award\.|gift\.|spending\.|offer\.accepted|shop\.purchased|quest\.(completed|amended))/;

let inUse = { exist: false, areSold: false };
let latest = 0;

export function hasItems() {
  return inUse.exist;
}

export function hasBags() {
  return hasItems() || rulebook().gifts;
}

/** Without heroes and gear the shop has only items and bundles, and until one is stocked only those who can stock it see it. */
export function hasShop() {
  return rulebook().heroes || rulebook().gear || inUse.areSold || (may("rewards") && inUse.exist);
}

export function allItems() {
  return allPages((query) => api.get("/items", { query }));
}

/**
 * Returns false if the request was aborted or superseded.
 * @param {AbortSignal} signal
 */
async function fetchItemUse(signal) {
  const requestId = ++latest;
  const [{ items }, listings] = await Promise.all([
    api.get("/items", { query: { limit: 1 } }),
    allPages((query) => api.get("/shop/items", { query })),
  ]);
  const found = {
    exist: items.length > 0,
    areSold: listings.some(({ ware }) => ware.kind === "item" || ware.kind === "bundle"),
  };
  return !signal.aborted && requestId === latest && found;
}

/** @param {AbortSignal} signal Aborts when this user leaves. */
export async function loadItemUse(signal) {
  inUse = (await fetchItemUse(signal)) || inUse;
}

/**
 * @param {() => void} onChanged Called when the set of screens changes.
 * @param {AbortSignal} signal
 */
export function watchItemUse(onChanged, signal) {
  const screens = () => [hasItems(), hasShop()];
  async function check() {
    // Errors are ignored: reconnecting the stream triggers another check.
    const found = await fetchItemUse(signal).catch(() => null);
    if (!found) return;
    const before = screens();
    inUse = found;
    if (!isSame(screens(), before)) onChanged();
  }
  onEvents(({ type }) => /^(item\.|shop\.item_|import\.)/.test(type), check, signal);
}
