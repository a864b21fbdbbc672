import { STALE } from "../../core/api/conditional-write.js";
import { newAttempt } from "../../core/api/idempotency.js";
import { ApiError, errorText, hasCode } from "../../core/api/problem.js";
import { faultText } from "../../core/api/wording.js";
import { capitalised } from "../../core/format/text.js";
import { whileBusy } from "../blocking.js";
import { button } from "../buttons.js";
import { h, setChildren } from "../dom.js";
import { callout } from "../states.js";
import { toast } from "../toast.js";
import { inUnitsOf } from "./fields.js";

/** @import { Child } from "../dom.js" */

/**
 * @typedef {object} FormOptions
 * @property {string} title
 * @property {Child} content
 * @property {HTMLElement} [summary] The effect of sending the form. It stays visible with the buttons, and only the
 *   button sends such a form.
 * @property {string} submitLabel
 * @property {() => Promise<unknown>} submit
 * @property {"primary" | "danger"} [tone]
 * @property {() => void} [preview] Runs at the start and after every keystroke.
 * @property {() => unknown} [cancel]
 * @property {() => unknown} [reopen] Starts again from the server's version, if that has changed.
 */

/** @param {FormOptions} options */
export function form({ title, content, summary, submitLabel, submit, tone = "primary", preview, cancel, reopen }) {
  const alert = h("div", { role: "alert" });
  const submitButton = h("button", { type: "submit", class: `button ${tone}` }, submitLabel);
  const actions = h(
    "div",
    "form-actions",
    summary && h("div", "form-summary", summary),
    cancel && button("Cancel", cancel),
    submitButton,
  );
  const element = h("form", { class: "form", novalidate: true, oninput: refresh }, content, alert, actions);

  function refresh() {
    preview?.();
    // It would describe an amount that cannot be sent, such as a negative one.
    if (summary) summary.hidden = shown(element, "input:out-of-range").length > 0;
  }

  const attempt = newAttempt();

  async function send() {
    setChildren(alert);
    for (const field of element.querySelectorAll("[data-field]")) mark(field, "");
    try {
      if (markInvalid(element)) await attempt.run(submit);
    } catch (error) {
      showFailure(error);
    }
    /** @type {HTMLElement | null} */ (element.querySelector("[aria-invalid]"))?.focus({ preventScroll: true });
    // In the middle, where neither a dialog's heading nor its buttons cover it.
    element.querySelector(".field-error:not(:empty), [role=alert] > *")?.scrollIntoView({ block: "center" });
  }

  /** @param {unknown} error */
  function showFailure(error) {
    const messages = markServerErrors(element, error);
    if (!element.isConnected) {
      const outcome = attempt.isUnanswered() ? "it may or may not have gone through" : "nothing was saved";
      toast([`${title}: ${outcome}.`, ...messages, ...marksOf(element)].join(" "), "lasting");
    } else if (reopen && hasCode(error, STALE)) {
      setChildren(alert, staleWarning(reopen));
    } else {
      const doubt =
        attempt.isUnanswered() && " It may have gone through; sent again as it is, it will not happen twice.";
      const tone = hasCode(error, STALE) ? "warning" : "bad";
      setChildren(
        alert,
        messages.map((message) => callout(tone, message, doubt)),
      );
    }
  }

  element.addEventListener("submit", (event) => {
    event.preventDefault();
    void whileBusy(submitButton, send);
  });
  element.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key !== "Enter" || !(target instanceof HTMLInputElement)) return;
    // In a part of a form, Enter means that the part is finished, and not the whole.
    if (summary || target.closest("fieldset, details, .picker")) event.preventDefault();
  });
  refresh();
  return element;
}

/**
 * For `submit` to throw when client-side validation fails.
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
 * Marks missing and malformed values, and returns whether there are none. The server checks ranges.
 * @param {HTMLFormElement} element
 */
function markInvalid(element) {
  const invalid = shown(element, "input:enabled, textarea:enabled").filter(faultOf);
  for (const input of invalid) {
    const field = input.closest("[data-field]");
    if (field) mark(field, faultOf(input));
  }
  return invalid.length === 0;
}

/** @param {HTMLInputElement} input */
function faultOf({ required, value, type, min, validity, validationMessage }) {
  const isBlank = !(type === "password" ? value : value.trim());
  if (validity.valueMissing || (required && isBlank)) return "This is needed.";
  if (type === "number" && validity.rangeUnderflow) return `Must be ${min} or more.`;
  return validationMessage;
}

/**
 * @param {HTMLFormElement} element
 * @param {string} selector
 */
function shown(element, selector) {
  return /** @type {HTMLInputElement[]} */ ([...element.querySelectorAll(selector)]).filter(
    (input) => !isHidden(input),
  );
}

/**
 * Puts the server's errors beside their fields.
 * @param {HTMLFormElement} element
 * @param {unknown} error
 * @returns {string[]} The messages that belong to no field.
 */
function markServerErrors(element, error) {
  if (!(error instanceof ApiError)) return [errorText(error)];
  const faults = error.errors.length ? error.errors : [{ field: error.code, message: error.message }];
  return faults.flatMap(({ field: path, message }) => {
    const field = fieldAt(element, path ?? "");
    if (!field) return [error.errors.length ? faultText({ field: path, message }) : message];
    mark(field, capitalised(inUnitsOf(field, message)));
    return [];
  });
}

/**
 * The field of that name, or else that of the list which it is an entry of.
 * @param {HTMLFormElement} element
 * @param {string} path
 * @returns {Element | undefined}
 */
function fieldAt(element, path) {
  const named = [...element.querySelectorAll(`[data-field~="${CSS.escape(path)}"]`)].find((found) => !isHidden(found));
  const list = /^(.+)[.[]\d/.exec(path)?.[1];
  return named ?? (list ? fieldAt(element, list) : undefined);
}

/** @param {HTMLFormElement} element */
function marksOf(element) {
  return [...element.querySelectorAll(".field-error:not(:empty)")].map(
    (error) => `${error.closest("[data-field]")?.firstElementChild?.textContent}: ${error.textContent}`,
  );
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
  const note = field.querySelector(":scope > div > .field-error");
  if (note) note.textContent = message;
  if (message) field.closest("details")?.setAttribute("open", "");
  for (const control of field.querySelectorAll("input, select, textarea")) {
    if (message) control.setAttribute("aria-invalid", "true");
    else control.removeAttribute("aria-invalid");
  }
}
