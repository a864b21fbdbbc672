// Makes controls ignore clicks for a while. Unlike `disabled`, this lets them keep the focus.

const BUSY = "data-busy";
export const JUST_MOVED = "data-just-moved";

// Set on elements in the page, and kept when those are patched.
export const BLOCKING_ATTRIBUTES = [BUSY, JUST_MOVED, "aria-disabled"];

/** @type {WeakMap<Element, Promise<void>>} */
const lastRuns = new WeakMap();

/**
 * @param {Element} control
 * @param {typeof BUSY | typeof JUST_MOVED} reason
 * @param {boolean} isBlocked
 */
export function setBlocked(control, reason, isBlocked) {
  control.toggleAttribute(reason, isBlocked);
  control.ariaDisabled = control.hasAttribute(BUSY) || control.hasAttribute(JUST_MOVED) ? "true" : null;
}

/**
 * Runs the action unless the control's last one is still running.
 * @param {Element} control
 * @param {() => unknown} action
 */
export async function whileBusy(control, action) {
  if (control.hasAttribute(BUSY)) return;
  setBlocked(control, BUSY, true);
  const run = (async () => {
    try {
      await action();
    } finally {
      setBlocked(control, BUSY, false);
    }
  })();
  lastRuns.set(control, run);
  await run;
}

/**
 * Waits for the control's action, if one is running.
 * @param {Element} control
 */
export async function whenIdle(control) {
  await Promise.allSettled([lastRuns.get(control)]);
}
