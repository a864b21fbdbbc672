import { h } from "./dom.js";
import { icon } from "./icons.js";

const SHOWN_MS = { good: 5000, bad: 9000 };
const ICONS = /** @type {const} */ ({ good: "check", bad: "warning", lasting: "scroll" });
const MOST_AT_ONCE = 3;

const container = document.getElementById("toasts") ?? h("div");

/**
 * @param {string} message
 * @param {keyof typeof ICONS} [tone] A lasting toast stays until it is dismissed.
 */
export function toast(message, tone = "good") {
  const note = h("p", `toast ${tone}`, icon(ICONS[tone]), h("span", {}, message));
  const dismiss = () => note.remove();
  if (tone === "lasting") {
    const attributes = { type: "button", class: "button bare", "aria-label": "Dismiss", onclick: dismiss };
    note.append(h("button", attributes, icon("cross")));
  } else {
    setTimeout(dismiss, SHOWN_MS[tone]);
  }
  if (tone !== "good") [...container.children].find((other) => other.textContent === message)?.remove();
  if (container.childElementCount >= MOST_AT_ONCE) {
    const passing = container.querySelector(".toast:not(.lasting)");
    (passing ?? (tone === "lasting" ? container.firstElementChild : null))?.remove();
  }
  container.append(note);
}

export function clearToasts() {
  container.replaceChildren();
}

/** Whatever is outside a modal dialog lies behind it and is hidden from screen readers, so the toasts move in. */
export function moveToastsToFront() {
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(container);
}
