import { explain } from "../api/problem.js";
import { icon } from "../art/icons.js";
import { h } from "./dom.js";
import { BUSY } from "./patch.js";
import { toast } from "./toast.js";

/** @import { IconName } from "../art/icons.js" */

/**
 * A button that ignores presses while its action runs, and shows a refusal as a toast.
 * @param {string} label
 * @param {() => unknown} action
 * @param {object} [options]
 * @param {"primary" | "danger" | "bare"} [options.tone] A bare button shows only its icon.
 * @param {IconName} [options.icon]
 * @param {string} [options.about] What it acts on, so that a screen reader can tell a list's buttons apart.
 * @param {boolean} [options.disabled]
 */
export function button(label, action, { tone, icon: picture, about, disabled } = {}) {
  const isBare = tone === "bare";
  return h(
    "button",
    {
      type: "button",
      class: `button ${tone ?? "plain"}`,
      "data-key": label,
      "aria-label": about ? `${label}: ${about}` : isBare && label,
      title: isBare && label,
      disabled,
      onclick: (event) => whileBusy(/** @type {Element} */ (event.currentTarget), action).catch(showRefusal),
    },
    picture && icon(picture),
    !isBare && label,
  );
}

/**
 * Runs the action unless the control's last one is still running. Unlike `disabled`, this keeps its focus.
 * @param {Element} control
 * @param {() => unknown} action
 */
export async function whileBusy(control, action) {
  if (control.hasAttribute(BUSY)) return;
  control.setAttribute(BUSY, "true");
  try {
    await action();
  } finally {
    control.removeAttribute(BUSY);
  }
}

/** @param {unknown} error */
function showRefusal(error) {
  toast(explain(error), "bad");
}

/**
 * A quick server answers between the two halves of a double click, and by then the second may be over another
 * quest's button or a dialog's "Delete".
 */
export function ignoreDoubleClicks() {
  const dropRepeat = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button, a")) return;
    if (event.target.closest(".pager")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", dropRepeat, { capture: true });
}
