// Keeps a screen's filters, pages and scroll position in its history entry, for Back and reload.

import { filledDialog } from "./dialog.js";

/** @typedef {{ cursors?: Record<number, string[]>, scroll?: number }} ScreenState */
/** @typedef {{ hash: string, state: ScreenState }} Visit */

const LONGEST_LOAD_MS = 3000;

/** @type {Map<string, Visit>} How each screen was left, by its address without filters. */
const lastVisits = new Map();

/** @type {Visit} */
let current = { hash: "", state: {} };
let listsOnScreen = 0;

history.scrollRestoration = "manual";

/**
 * Shows the screen that the address names, now and whenever it changes. A filled form is not left without asking.
 * @param {(isFirst: boolean) => void} showScreen
 * @param {AbortSignal} signal
 */
export function watchAddress(showScreen, signal) {
  /** @param {boolean} isFirst */
  function enterScreen(isFirst) {
    current = { hash: location.hash || "#/", state: history.state ?? {} };
    lastVisits.set(pathOf(current.hash), current);
    listsOnScreen = 0;
    showScreen(isFirst);
    void scrollOnceLoaded(current);
  }

  function onAddressChange() {
    const dialog = filledDialog();
    if (!dialog) return enterScreen(false);
    history.pushState(current.state, "", current.hash);
    dialog.askToDiscard(() => history.back());
  }

  addEventListener("hashchange", onAddressChange, { signal });
  const noteScroll = (/** @type {Event} */ { target }) =>
    target instanceof Element && target.closest("a") && save({ scroll: scrollY });
  addEventListener("click", noteScroll, { signal, capture: true });
  lastVisits.clear();
  enterScreen(true);
}

/**
 * Redraws the screen, keeping each list's page and the scroll position.
 * @param {() => void} showScreen
 */
export function redrawInPlace(showScreen) {
  save({ scroll: scrollY });
  listsOnScreen = 0;
  showScreen();
  void scrollOnceLoaded(current);
}

/** @param {Visit} visit */
async function scrollOnceLoaded(visit) {
  const { scroll } = visit.state;
  scrollTo(0, 0);
  if (!scroll) return;
  const deadline = performance.now() + LONGEST_LOAD_MS;
  do await new Promise(requestAnimationFrame);
  while (document.querySelector("main .loading") && performance.now() < deadline);
  if (visit === current && scrollY === 0) scrollTo(0, scroll);
}

/** @param {ScreenState} changes */
function save(changes) {
  current.state = { ...current.state, ...changes };
  history.replaceState(current.state, "", current.hash);
}

/** @param {string} hash */
function pathOf(hash) {
  return hash.split("?")[0] ?? "";
}

/** @param {URLSearchParams} filters */
export function saveFilters(filters) {
  current.hash = pathOf(current.hash) + (filters.size ? `?${filters}` : "");
  save({});
}

/** The cursors that lead to a list's page. A screen's lists are told apart by the order in which it makes them. */
export function savedCursors() {
  const list = listsOnScreen++;
  return {
    cursors: current.state.cursors?.[list] ?? [],
    /** @param {string[]} cursors */
    save: (cursors) => save({ cursors: { ...current.state.cursors, [list]: cursors } }),
  };
}

/**
 * Goes to a screen as it was left.
 * @param {string} path
 * @param {"pushState" | "replaceState"} [how]
 */
export function returnTo(path, how = "pushState") {
  const { hash, state } = lastVisits.get(path) ?? { hash: path, state: {} };
  history[how](state, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
