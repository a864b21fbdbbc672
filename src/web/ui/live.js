// Parts of a screen that load their own data, show their loading and error states, and follow the guild's changes.
// Anything typed lives outside them (in a filter bar or a dialog), so a refresh cannot touch it.

import { onChange } from "../core/api/changes.js";
import { isSame } from "../core/api/conditional-write.js";
import { ApiError, errorText } from "../core/api/problem.js";
import { h } from "./dom.js";
import { isUnderPointer, redrawGuarded } from "./misclick-guard.js";
import { patchChildren } from "./patch.js";
import { failed, loading } from "./states.js";

/** @import { Change } from "../core/api/changes.js" */
/** @import { Child } from "./dom.js" */

/** @typedef {{ element: HTMLElement, reload: () => Promise<void>, redraw: () => void }} Live */

// The shortest pause between two reloads of one part.
const THROTTLE_MS = 400;
const POINTER_CHECK_MS = 100;
const POLL_MS = 10_000;

/** @type {WeakMap<Element, (change: Change) => void>} */
const listeners = new WeakMap();

onChange((change) => {
  for (const element of document.querySelectorAll(".live")) listeners.get(element)?.(change);
});

// Polls the parts marked `data-polled`, such as task counts, which change without an event.
setInterval(() => {
  if (document.hidden) return;
  for (const element of document.querySelectorAll(".live:has([data-polled])")) listeners.get(element)?.({});
}, POLL_MS);

/**
 * @template T
 * @param {object} options
 * @param {() => Promise<T>} options.load
 * @param {(data: T) => Child} options.render
 * @param {RegExp} [options.follows] The event types that can change it; by default, all.
 * @param {boolean} [options.quiet] Shows nothing while loading or failing.
 * @param {number} [options.pollMs] For what changes without an event.
 * @returns {Live & { markStale: () => void }}
 */
export function live({ load, render, follows = /./, quiet = false, pollMs }) {
  const element = h("div", { class: "live", tabindex: -1 }, !quiet && loading());
  let latest = 0;
  /** @type {{ data: T, requestId: number } | null} */
  let shown = null;
  let isStale = false;
  let isRefreshing = false;
  // The first request that can reflect this tab's last write.
  let ownRequestId = 0;

  const isHeld = () => shown !== null && !element.ariaBusy && isUnderPointer(element, ownRequestId > shown.requestId);

  async function waitForPointer() {
    element.classList.add("paused");
    while (isHeld()) await pause(POINTER_CHECK_MS);
    element.classList.remove("paused");
  }

  /**
   * @param {boolean} inBackground
   * @returns {Promise<void>}
   */
  async function update(inBackground) {
    const requestId = ++latest;
    if (!inBackground) element.setAttribute("aria-busy", "true");
    try {
      const data = await load();
      if (requestId !== latest) return;
      if (isHeld() && !isSame(data, shown?.data)) {
        await waitForPointer();
        return requestId === latest ? await update(true) : undefined;
      }
      const draw = () => show(element, render(data));
      if (element.ariaBusy) draw();
      else redrawGuarded(draw);
      shown = { data, requestId };
    } catch (error) {
      if (requestId !== latest) return;
      const isTemporary = error instanceof ApiError && (error.status === 0 || error.status >= 429);
      // During an outage, keep the last good view. The header says that the app is reconnecting.
      if (!(inBackground && shown && isTemporary) && !quiet) {
        shown = null;
        show(
          element,
          failed(errorText(error), () => update(false)),
        );
      }
    }
    element.removeAttribute("aria-busy");
  }

  async function refreshWhileStale() {
    isRefreshing = true;
    // A newer request would discard the first answer, and so delay the first view.
    await firstLoad;
    while (isStale && element.isConnected) {
      isStale = false;
      await update(true);
      await pause(THROTTLE_MS);
    }
    isRefreshing = false;
  }

  listeners.set(element, ({ event, isFromThisTab }) => {
    if (event && event.type !== "import.completed" && !follows.test(event.type)) return;
    if (isFromThisTab) ownRequestId = latest + 1;
    markStale();
  });

  function markStale() {
    isStale = true;
    if (!isRefreshing) void refreshWhileStale();
  }

  if (pollMs) {
    const timer = setInterval(
      () => (element.isConnected ? document.hidden || markStale() : clearInterval(timer)),
      pollMs,
    );
  }

  const firstLoad = update(false);
  return { element, markStale, reload: () => update(false), redraw: () => shown && show(element, render(shown.data)) };
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Changes what an element shows, and keeps the focus in it.
 * @param {HTMLElement} element
 * @param {Child} content
 */
export function show(element, content) {
  const focused = document.activeElement;
  const hadFocus = focused instanceof HTMLElement && element.contains(focused);
  patchChildren(element, h("div", {}, content));
  if (hadFocus && document.activeElement !== focused) {
    (focused.isConnected ? focused : element).focus({ preventScroll: true });
  }
}
