import { button } from "./buttons.js";
import { h, uniqueId } from "./dom.js";
import { form } from "./form.js";
import { toast } from "./toast.js";

/** @import { Child } from "./dom.js" */
/** @import { FormOptions } from "./form.js" */

/**
 * @param {string} title
 * @param {(close: () => void) => Child} content
 * @param {{ wide?: boolean }} [options]
 */
export function openDialog(title, content, { wide } = {}) {
  const heading = h("h2", { id: uniqueId() }, title);
  const dialog = h("dialog", { class: wide ? "dialog wide" : "dialog", "aria-labelledby": heading.id });
  const close = () => {
    dialog.close();
    dialog.remove();
  };
  const body = h("div", "dialog-body", content(close));
  dialog.append(h("div", "dialog-head", heading, button("Close", close, { tone: "bare", icon: "cross" })), body);
  dialog.addEventListener("close", close);
  document.body.append(dialog);
  dialog.showModal();
  /** @type {HTMLElement | null} */ (
    body.querySelector("input:not([type=radio]), :checked, select, textarea, button")
  )?.focus();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * A form that closes once it succeeds. Text that `submit` returns is shown as a toast.
 * @param {string} title
 * @param {Omit<FormOptions, "cancel"> & { wide?: boolean }} options
 */
export function formDialog(title, { submit, reopen, wide, ...options }) {
  const content = (/** @type {() => void} */ close) =>
    form({
      ...options,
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
