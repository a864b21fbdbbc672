import { button } from "./buttons.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

export function loading() {
  return h("div", { class: "state loading", role: "status", "data-key": "loading" }, icon("hourglass"), "Loading…");
}

/**
 * @param {IconName} picture
 * @param {string} headline
 * @param {Child} [advice]
 * @param {Child} [action]
 */
export function empty(picture, headline, advice, action) {
  return h(
    "div",
    { class: "state", "data-key": "empty" },
    icon(picture),
    h("p", "headline", headline),
    advice && h("p", {}, advice),
    action,
  );
}

/**
 * @param {string} reason
 * @param {() => unknown} retry
 */
export function failed(reason, retry) {
  return h(
    "div",
    { class: "state failed", role: "alert", "data-key": "failed" },
    icon("warning"),
    h("p", "headline", "This could not be loaded"),
    h("p", {}, reason),
    button("Try again", retry),
  );
}

export const DOWNLOAD_FAILED = "Your connection is down, or Guildhall has just been updated.";

/** Code cannot be downloaded when the connection is down, or when the server has been upgraded since the page loaded. */
export function failedToDownload() {
  return failed(DOWNLOAD_FAILED, () => location.reload());
}

/**
 * @param {"good" | "warning" | "bad" | "plain"} tone
 * @param {...Child} content
 */
export function callout(tone, ...content) {
  const picture = /** @type {const} */ ({ good: "check", warning: "warning", bad: "warning", plain: "quill" })[tone];
  return h("div", `callout ${tone}`, icon(picture), h("div", {}, ...content));
}
