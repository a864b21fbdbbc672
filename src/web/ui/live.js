// Parts of a screen that load their own data, show their loading and error states, and follow the guild's changes.
// Anything typed lives outside them (in a filter bar or a dialog), so a refresh cannot touch it.

import { onChange } from "../api/changes.js";
import { ApiError, explain } from "../api/problem.js";
import { h } from "./dom.js";
import { patchChildren } from "./patch.js";
import { failed, loading } from "./states.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{ element: HTMLElement, reload: () => Promise<void>, redraw: () => void }} Live */

// However busy the guild, a part asks the server no more often than this.
const QUIET_MS = 400;

/** @type {WeakMap<Element, (type?: string) => void>} */
const followers = new WeakMap();

onChange((type) => {
  for (const element of document.querySelectorAll(".live")) followers.get(element)?.(type);
});

/**
 * @template T
 * @param {object} options
 * @param {() => Promise<T>} options.load
 * @param {(data: T) => Child} options.render
 * @param {RegExp} [options.follows] The event types that can change it; by default, all.
 * @param {boolean} [options.quiet] Shows nothing while loading or failing.
 * @returns {Live}
 */
export function live({ load, render, follows = /./, quiet = false }) {
  const element = h("div", { class: "live", tabindex: -1 }, !quiet && loading());
  let latest = 0;
  /** @type {{ data: T } | null} */
  let shown = null;
  let isStale = false;
  let isRefreshing = false;

  /** @param {boolean} inBackground */
  async function update(inBackground) {
    const turn = ++latest;
    if (!inBackground) element.setAttribute("aria-busy", "true");
    try {
      const data = await load();
      if (turn !== latest) return;
      show(element, render(data));
      shown = { data };
    } catch (error) {
      if (turn !== latest) return;
      const isOutage = error instanceof ApiError && (error.status === 0 || error.status >= 429);
      // Through an outage the last good view is more use than an error; the hall says that it is reconnecting.
      if (!(inBackground && shown && isOutage) && !quiet) {
        shown = null;
        show(
          element,
          failed(explain(error), () => update(false)),
        );
      }
    }
    element.removeAttribute("aria-busy");
  }

  async function refreshWhileStale() {
    isRefreshing = true;
    while (isStale && element.isConnected) {
      isStale = false;
      await update(true);
      await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    }
    isRefreshing = false;
  }

  followers.set(element, (type) => {
    if (type && type !== "import.completed" && !follows.test(type)) return;
    isStale = true;
    if (!isRefreshing) void refreshWhileStale();
  });

  void update(false);
  return { element, reload: () => update(false), redraw: () => shown && show(element, render(shown.data)) };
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
