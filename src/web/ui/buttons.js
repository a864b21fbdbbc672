import { newAttempt } from "../core/api/idempotency.js";
import { errorText } from "../core/api/problem.js";
import { whileBusy } from "./blocking.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/** @import { Attempt } from "../core/api/idempotency.js" */
/** @import { IconName } from "./icons.js" */

const RETRIES = 2;
const RETRY_MS = 3000;

/** @type {WeakMap<Element, () => Promise<void>>} The next retry of each button whose write got no answer. */
const retries = new WeakMap();

/** @type {WeakMap<Element, Promise<void>>} What the next press of a repeating button waits for. */
const lastPresses = new WeakMap();

/**
 * A button that ignores clicks while its action runs, and shows an error as a toast.
 * @param {string} label
 * @param {() => unknown} action
 * @param {object} [options]
 * @param {"primary" | "danger" | "bare"} [options.tone] A bare button shows only its icon.
 * @param {IconName} [options.icon]
 * @param {string} [options.about] What it acts on, so that a screen reader can tell a list's buttons apart.
 * @param {unknown} [options.terms] What a click agrees to, such as a price. The misclick guard watches it.
 * @param {boolean} [options.disabled]
 * @param {boolean} [options.repeats] Every press counts, however quick. Only for an action that costs nothing.
 */
export function button(label, action, { tone, icon: picture, about, terms, disabled, repeats } = {}) {
  const isBare = tone === "bare";
  return h(
    "button",
    {
      type: "button",
      class: `button ${tone ?? "plain"}`,
      "data-key": label,
      "data-terms": JSON.stringify(terms),
      "data-repeats": repeats,
      "aria-label": about ? `${label}: ${about}` : isBare && label,
      title: isBare && label,
      disabled,
      onclick(event) {
        const control = /** @type {Element} */ (event.currentTarget);
        const run = () =>
          whileBusy(control, retries.get(control) ?? (() => tryAction(control, action, newAttempt(), RETRIES)));
        if (repeats) lastPresses.set(control, lastPresses.get(control)?.then(run) ?? run());
        else void run();
      },
    },
    picture && icon(picture),
    !isBare && label,
  );
}

/**
 * A write that gets no answer is sent again after a pause, or at once if its button is pressed meanwhile.
 * @param {Element} control
 * @param {() => unknown} action
 * @param {Attempt} attempt
 * @param {number} retriesLeft
 */
async function tryAction(control, action, attempt, retriesLeft) {
  try {
    await attempt.run(action);
  } catch (error) {
    if (attempt.isUnanswered() && retriesLeft > 0) {
      toast("The guild hall cannot be reached. Trying again…", "bad");
      /** @type {Promise<void> | undefined} */
      let running;
      const retry = () => (running ??= tryAction(control, action, attempt, retriesLeft - 1));
      retries.set(control, retry);
      setTimeout(retry, RETRY_MS);
      return;
    }
    if (!attempt.isUnanswered()) toast(errorText(error), "bad");
    else toast("The guild hall never answered. That may have gone through, so look before you do it again.", "lasting");
  }
  retries.delete(control);
}
