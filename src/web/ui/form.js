import { ApiError, explain, hasCode } from "../api/problem.js";
import { capitalised } from "../game/words.js";
import { button, whileBusy } from "./buttons.js";
import { h, setChildren } from "./dom.js";
import { callout } from "./states.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} FormOptions
 * @property {Child} content
 * @property {string} submitLabel
 * @property {() => Promise<unknown>} submit
 * @property {"primary" | "danger"} [tone]
 * @property {() => void} [preview] Runs at the start and after every keystroke.
 * @property {() => unknown} [cancel]
 * @property {() => unknown} [reopen] Starts again from the server's version, after an edit on stale data.
 */

/** @param {FormOptions} options */
export function form({ content, submitLabel, submit, tone = "primary", preview, cancel, reopen }) {
  const alert = h("div", { role: "alert" });
  const submitButton = h("button", { type: "submit", class: `button ${tone}` }, submitLabel);
  const actions = h("div", "form-actions", cancel && button("Cancel", cancel), submitButton);
  const element = h("form", { class: "form", novalidate: true, oninput: preview }, content, alert, actions);

  async function attempt() {
    setChildren(alert);
    for (const field of element.querySelectorAll("[data-field]")) mark(field, "");
    try {
      if (markUnreadable(element)) await submit();
    } catch (error) {
      if (reopen && hasCode(error, "precondition_failed")) setChildren(alert, staleWarning(reopen));
      else
        setChildren(
          alert,
          markRefused(element, error).map((message) => callout("bad", message)),
        );
      alert.scrollIntoView({ block: "nearest" });
    }
    /** @type {HTMLElement | null} */ (element.querySelector("[aria-invalid]"))?.focus();
  }

  element.addEventListener("submit", (event) => {
    event.preventDefault();
    void whileBusy(submitButton, attempt);
  });
  preview?.();
  return element;
}

/**
 * For `submit` to throw when it finds a fault that the server could not.
 * @param {string} field
 * @param {string} message
 */
export function fieldError(field, message) {
  return new ApiError(422, { code: field, detail: message });
}

/** @param {() => unknown} reopen */
function staleWarning(reopen) {
  return callout(
    "warning",
    h("p", {}, "This has changed since you opened it, so nothing was done."),
    button("Load the latest", reopen),
  );
}

/**
 * Marks what the browser can tell is wrong (a missing value, a broken number). Ranges are the server's to judge.
 * @param {HTMLFormElement} element
 */
function markUnreadable(element) {
  const invalid = [...element.querySelectorAll("input:invalid, textarea:invalid")].filter((input) => !isHidden(input));
  for (const input of /** @type {HTMLInputElement[]} */ (invalid)) {
    const field = input.closest("[data-field]");
    if (field) mark(field, input.validity.valueMissing ? "This is needed." : input.validationMessage);
  }
  return invalid.length === 0;
}

/**
 * Puts the server's errors beside their fields.
 * @param {HTMLFormElement} element
 * @param {unknown} error
 * @returns {string[]} The messages that belong to no field.
 */
function markRefused(element, error) {
  if (!(error instanceof ApiError)) return [explain(error)];
  const faults = error.errors.length ? error.errors : [{ field: error.code, message: error.message }];
  return faults.flatMap(({ field: path, message }) => {
    const name = CSS.escape((path ?? "").replace(/[.[]\d.*/, ""));
    const field = [...element.querySelectorAll(`[data-field~="${name}"]`)].find((found) => !isHidden(found));
    if (!field) return [error.errors.length && path ? `${path}: ${message}` : message];
    mark(field, capitalised(message));
    return [];
  });
}

/** @param {Element} element */
function isHidden(element) {
  return element.closest("[hidden]") !== null;
}

/**
 * @param {Element} field
 * @param {string} message Empty to clear the mark.
 */
function mark(field, message) {
  field.querySelector(":scope > div > .field-error")?.replaceChildren(message);
  for (const control of field.querySelectorAll("input, select, textarea")) {
    if (message) control.setAttribute("aria-invalid", "true");
    else control.removeAttribute("aria-invalid");
  }
}
