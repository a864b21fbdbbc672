import { button } from "./buttons.js";
import { h, uniqueId } from "./dom.js";
import { form } from "./form/form.js";
import { moveToastsToFront, toast } from "./toast.js";

/** @import { Child } from "./dom.js" */
/** @import { FormOptions } from "./form/form.js" */

/**
 * @typedef {object} OpenDialog
 * @property {() => void} close
 * @property {Promise<void>} closed
 * @property {() => boolean} isFilled
 * @property {(then?: () => void) => void} askToDiscard
 */

/** @type {Set<OpenDialog>} */
const open = new Set();

addEventListener("beforeunload", (event) => filledDialog() && event.preventDefault());

/**
 * @param {string} title
 * @param {(close: () => void) => Child} content
 * @param {{ wide?: boolean }} [options]
 */
export function openDialog(title, content, { wide } = {}) {
  const heading = h("h2", { id: uniqueId() }, title);
  const dialog = h("dialog", { class: wide ? "dialog wide" : "dialog", "aria-labelledby": heading.id });
  const body = h("div", "dialog-body", content(close));
  const untouched = entriesOf(body);
  let announceClosed = () => {};
  /** @type {Promise<void>} */
  const closed = new Promise((resolve) => (announceClosed = resolve));
  const handle = { close, closed, askToDiscard, isFilled: () => entriesOf(body) !== untouched };
  const leave = () => (handle.isFilled() ? askToDiscard() : close());
  const dropQuestion = () => dialog.querySelector(".discard")?.remove();

  function close() {
    open.delete(handle);
    dialog.close();
    moveToastsToFront();
    dialog.remove();
    announceClosed();
  }

  /** @param {() => void} [then] */
  function askToDiscard(then) {
    dropQuestion();
    const typing = document.activeElement;
    const keep = button("Keep editing", () => (dropQuestion(), typing instanceof HTMLElement && typing.focus()));
    const discard = button("Discard changes", () => (close(), then?.()), { tone: "danger" });
    const question = h(
      "div",
      { class: "discard", role: "alert" },
      h("p", {}, "Discard what you entered?"),
      keep,
      discard,
    );
    (body.querySelector(".form-actions") ?? body).append(question);
    keep.focus({ preventScroll: true });
  }

  dialog.append(h("div", "dialog-head", heading, button("Close", leave, { tone: "bare", icon: "cross" })), body);
  // A browser lets a page refuse only one request to close in a row; after that the dialog is opened again.
  dialog.addEventListener("cancel", (event) => event.cancelable && (event.preventDefault(), leave()));
  dialog.addEventListener("close", () => open.has(handle) && (dialog.showModal(), leave()));
  dialog.addEventListener("input", dropQuestion);
  open.add(handle);
  document.body.append(dialog);
  dialog.showModal();
  moveToastsToFront();
  /** @type {HTMLElement | null} */ (
    body.querySelector("input:not([type=radio]), :checked, select, textarea, button")
  )?.focus();
}

/**
 * What has been entered, apart from searches.
 * @param {HTMLElement} body
 */
function entriesOf(body) {
  const controls = /** @type {NodeListOf<HTMLInputElement>} */ (
    body.querySelectorAll(":is(input, select, textarea):not(.picker *)")
  );
  return JSON.stringify([...controls].map((control) => [control.value, control.checked]));
}

/** The open dialog, if closing it would lose something that was entered. */
export function filledDialog() {
  return [...open].find((dialog) => dialog.isFilled());
}

/** Makes a function that closes the dialogs which are open now, and none that are opened while a request runs. */
export function closerOfOpenDialogs() {
  const dialogs = [...open];
  return () => dialogs.forEach((dialog) => dialog.close());
}

/** Settles when the dialog that is in front now has closed. */
export async function frontDialogClosed() {
  await [...open].at(-1)?.closed;
}

export function closeDialogs() {
  for (const dialog of open) dialog.close();
}

/**
 * A form that closes once it succeeds. Text that `submit` returns is shown as a toast.
 * @param {string} title
 * @param {Omit<FormOptions, "cancel" | "title"> & { wide?: boolean }} options
 */
export function formDialog(title, { submit, reopen, wide, ...options }) {
  const content = (/** @type {() => void} */ close) =>
    form({
      ...options,
      title,
      cancel: close,
      reopen: reopen && (() => (close(), reopen())),
      async submit() {
        const outcome = await submit();
        close();
        if (typeof outcome === "string") toast(outcome);
      },
    });
  openDialog(title, content, { wide });
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} consequence
 * @param {Pick<FormOptions, "submitLabel" | "submit" | "reopen">} options
 */
export function confirmDialog(question, consequence, options) {
  formDialog(question, { content: h("p", {}, consequence), tone: "danger", ...options });
}
