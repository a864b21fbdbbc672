// The rulebook of the guild that is signed in to or visited, kept up to date.

import { onEvents } from "./api/changes.js";
import { api } from "./api/client.js";
import { isSame } from "./api/conditional-write.js";
import { ApiError } from "./api/problem.js";

/** @import { Rulebook } from "./api/types.js" */

const RETRY_MS = 3000;

/** @type {Rulebook | undefined} */
let current;

/** @param {AbortSignal} signal Aborts when this user leaves. */
export async function loadRulebook(signal) {
  setRulebook(await api.get("/guild/rulebook"), signal);
}

/**
 * @param {Rulebook} book
 * @param {AbortSignal} signal Aborts when this user or visitor leaves.
 */
export function setRulebook(book, signal) {
  if (signal.aborted) return;
  current = book;
  signal.addEventListener("abort", () => (current = undefined));
}

export function rulebook() {
  // A screen that was still loading at sign-out may render afterwards, detached from the page.
  if (!current) throw new ApiError(401, { detail: "You are signed out." });
  return current;
}

/** Lowest first, and none before a sign-in. */
export function ranks() {
  return current?.ranks ?? [];
}

/**
 * @param {() => void} onChanged
 * @param {AbortSignal} signal
 */
export function watchRulebook(onChanged, signal) {
  let latest = 0;
  async function refresh() {
    const requestId = ++latest;
    const loaded = await api.get("/guild/rulebook").catch(() => null);
    if (signal.aborted || requestId !== latest) return;
    if (!loaded) return void setTimeout(() => !signal.aborted && refresh(), RETRY_MS);
    if (isSame(loaded, current)) return;
    current = loaded;
    onChanged();
  }
  onEvents(({ type }) => type === "rulebook.updated", refresh, signal);
}

/** Whether renown plays any part in this game. */
export function countsRenown() {
  return Boolean(rulebook().renown_for_power) || ranks().some((rank) => rank.renown > 0);
}
