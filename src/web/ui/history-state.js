// Where the user was on a screen, kept in its history entry so that Back and a reload find it again.

import { filledDialog } from "./dialog.js";

/** @typedef {{ trails?: Record<number, string[]>, scroll?: number }} Place */
/** @typedef {{ hash: string, place: Place }} Visit */

const LONGEST_LOAD_MS = 3000;

/** @type {Map<string, Visit>} How each screen was left, by its address without filters. */
const lastVisits = new Map();

/** @type {Visit} */
let current = { hash: "", place: {} };
let listsOnScreen = 0;

history.scrollRestoration = "manual";

/**
 * Shows the screen that the address names, now and whenever it changes. A filled form is not left without asking.
 * @param {(isFirst: boolean) => void} showScreen
 * @param {AbortSignal} signal
 */
export function followAddress(showScreen, signal) {
  /** @param {boolean} isFirst */
  function arrive(isFirst) {
    current = { hash: location.hash || "#/", place: history.state ?? {} };
    lastVisits.set(pathOf(current.hash), current);
    listsOnScreen = 0;
    showScreen(isFirst);
    void scrollOnceLoaded(current);
  }

  function onAddressChange() {
    const dialog = filledDialog();
    if (!dialog) return arrive(false);
    history.pushState(current.place, "", current.hash);
    dialog.askToDiscard(() => history.back());
  }

  addEventListener("hashchange", onAddressChange, { signal });
  const noteScroll = (/** @type {Event} */ { target }) =>
    target instanceof Element && target.closest("a") && save({ scroll: scrollY });
  addEventListener("click", noteScroll, { signal, capture: true });
  lastVisits.clear();
  arrive(true);
}

/**
 * Draws the screen anew, at the same page of each list and the same height.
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
  const { scroll } = visit.place;
  scrollTo(0, 0);
  if (!scroll) return;
  const deadline = performance.now() + LONGEST_LOAD_MS;
  do await new Promise(requestAnimationFrame);
  while (document.querySelector("main .loading") && performance.now() < deadline);
  if (visit === current && scrollY === 0) scrollTo(0, scroll);
}

/** @param {Place} changes */
function save(changes) {
  current.place = { ...current.place, ...changes };
  history.replaceState(current.place, "", current.hash);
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
export function savedTrail() {
  const list = listsOnScreen++;
  return {
    cursors: current.place.trails?.[list] ?? [],
    /** @param {string[]} cursors */
    save: (cursors) => save({ trails: { ...current.place.trails, [list]: cursors } }),
  };
}

/**
 * Goes to a screen as it was left.
 * @param {string} path
 * @param {"pushState" | "replaceState"} [how]
 */
export function returnTo(path, how = "pushState") {
  const { hash, place } = lastVisits.get(path) ?? { hash: path, place: {} };
  history[how](place, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
