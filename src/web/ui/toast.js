// Toasts lie over the header bar, which stays in view, and dialogs begin below them. So they cover no list or dialog.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const SHOWN_MS = { good: 5000, bad: 9000, notification: 7000 };
const ICONS = /** @type {const} */ ({ good: "check", bad: "warning", lasting: "scroll", notification: "bell" });
const MAX_LASTING = 2;
// A notification may replace any toast but an error once that has been shown for this long.
const LEAST_SHOWN_MS = 2000;
const RECHECK_MS = 250;

const container = document.getElementById("toasts") ?? h("div");
let lastShownAt = -Infinity;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let waiting;

// The bar and dialogs make room for a text that is taller than the bar.
new ResizeObserver(() =>
  document.documentElement.style.setProperty("--toasts-height", `${container.offsetHeight}px`),
).observe(container);

/**
 * Replaces the toast before it, unless that one is lasting.
 * @param {string} message
 * @param {keyof typeof ICONS} [tone] A lasting toast stays until it is dismissed.
 */
export function toast(message, tone = "good") {
  show(message, tone);
}

/**
 * @param {string} message
 * @param {keyof typeof ICONS} tone
 */
function show(message, tone) {
  const note = h("p", `toast ${tone}`, icon(ICONS[tone]), h("span", {}, message));
  const dismiss = () => note.remove();
  if (tone === "lasting") {
    const attributes = { type: "button", class: "button bare", "aria-label": "Dismiss", onclick: dismiss };
    note.append(h("button", attributes, icon("cross")));
  } else {
    setTimeout(dismiss, SHOWN_MS[tone]);
    note.addEventListener("click", dismiss);
  }
  for (const other of [...container.children]) {
    if (!other.matches(".lasting") || other.textContent === message) other.remove();
  }
  if (tone === "lasting" && container.childElementCount >= MAX_LASTING) container.firstElementChild?.remove();
  container.append(note);
  lastShownAt = performance.now();
  return note;
}

/**
 * For what the user did not ask for: it waits until no dialog is open and the last toast has been read.
 * @param {() => string | null} messageNow Null if there is nothing to say any more.
 * @param {() => void} onClick
 */
export function toastWhenFree(messageNow, onClick) {
  clearTimeout(waiting);
  const isFresh = container.childElementCount > 0 && performance.now() - lastShownAt < LEAST_SHOWN_MS;
  if (isFresh || document.querySelector("dialog[open], .toast.bad")) {
    waiting = setTimeout(() => toastWhenFree(messageNow, onClick), RECHECK_MS);
    return;
  }
  const message = messageNow();
  if (message) show(message, "notification").addEventListener("click", onClick);
}

/**
 * Warns of something without hiding the outcome that is being shown.
 * @param {string} warning
 */
export function toastAlso(warning) {
  const shown = container.querySelector(".toast:is(.good, .bad)")?.textContent ?? "";
  if (!shown.includes(warning)) show(`${shown} ${warning}`.trim(), "bad");
}

export function clearToasts() {
  container.replaceChildren();
}

/** Whatever is outside a modal dialog lies behind it and is hidden from screen readers, so the toasts move in. */
export function moveToastsToFront() {
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(container);
}
