// Prevents clicks on the wrong control. A live part delays its redraw while the pointer is on a control that could
// move, and a control that has just moved or changed its terms ignores clicks for a moment.

import { JUST_MOVED, setBlocked, whenIdle } from "./blocking.js";
import { toast, toastAlso } from "./toast.js";

const CONTROLS = ":is(main, dialog) .live :is(button, a):not(.pager *)";
const BLOCK_MS = 1200;
const DOUBLE_CLICK_MS = 300;
const NOTICEABLE_PX = 4;

/** @type {{ x: number, y: number } | null} Null when the pointer is probably not aimed at a control. */
let pointer = null;
/** @type {Element | null} */
let lastPressed = null;
let lastClickAt = 0;
let isDown = false;

/** @type {WeakMap<Element, number>} */
const unblockTimers = new WeakMap();

export function guardAgainstMisclicks() {
  const early = { capture: true };
  /** @param {PointerEvent} event */
  const follow = (event) => (pointer = { x: event.clientX, y: event.clientY });
  const forget = () => (pointer = null);

  addEventListener("pointermove", follow, early);
  addEventListener("pointerdown", (event) => (follow(event), (isDown = true)), early);
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, (event) => ((isDown = false), event.pointerType === "touch" && forget()), early);
  }
  document.documentElement.addEventListener("pointerleave", forget);
  addEventListener("keydown", forget, early);
  addEventListener("hashchange", forget);
  addEventListener("click", filterClick, early);
}

/** @param {MouseEvent} event */
function filterClick(event) {
  const control = event.target instanceof Element ? event.target.closest("button, a") : null;
  // A key acts on the control that has the focus, wherever that has gone.
  if (!control || event.detail === 0) return;
  // A fast response can arrive between the clicks of a double click, so the second could hit a dialog's "Delete".
  const isSameControl = control === lastPressed;
  const isRepeat =
    event.detail > 1 && !control.closest(".pager") && !(isSameControl && control.hasAttribute("data-repeats"));
  // A double click is one press to whoever made it. A slower or a third click was meant, so they must be told.
  const isMeant = isSameControl && (event.detail > 2 || event.timeStamp - lastClickAt > DOUBLE_CLICK_MS);
  lastClickAt = event.timeStamp;
  if (isRepeat || control.hasAttribute(JUST_MOVED)) {
    event.preventDefault();
    event.stopPropagation();
    if (!isRepeat) toast("That had only just moved or changed, so nothing was done. Look, then press again.", "bad");
    else if (isMeant) void whenIdle(control).then(() => toastAlso("Quick presses count as one."));
  } else if (control.matches(CONTROLS)) {
    lastPressed = control;
  } else {
    pointer = null;
  }
}

/**
 * Whether redrawing this part could move what a pointer or finger is on.
 * @param {Element} part
 * @param {boolean} showsOwnAction A user who has just clicked a control expects to see the result.
 */
export function isUnderPointer(part, showsOwnAction) {
  const control = pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest(CONTROLS);
  if (!control || !control.closest("main, dialog")?.contains(part)) return false;
  if (showsOwnAction && control === lastPressed && !isDown) return false;
  const [area, aim] = [part.getBoundingClientRect(), control.getBoundingClientRect()];
  return area.top < aim.bottom && area.left < aim.right && area.right > aim.left;
}

/**
 * Runs a redraw that the user did not ask for, and briefly blocks the controls that it moves.
 * @param {() => void} redraw
 */
export function redrawGuarded(redraw) {
  const before = measureControls();
  redraw();
  for (const [control, { box, terms }] of measureControls()) {
    const old = before.get(control);
    const hasMoved = old
      ? old.terms !== terms || Math.hypot(old.box.x - box.x, old.box.y - box.y) > NOTICEABLE_PX
      : [...before.values()].some((other) => overlap(other.box, box));
    if (!hasMoved) continue;
    setBlocked(control, JUST_MOVED, true);
    clearTimeout(unblockTimers.get(control));
    unblockTimers.set(
      control,
      setTimeout(() => setBlocked(control, JUST_MOVED, false), BLOCK_MS),
    );
  }
}

function measureControls() {
  return new Map(
    [...document.querySelectorAll(CONTROLS)].map((control) => [
      control,
      { box: control.getBoundingClientRect(), terms: control.getAttribute("data-terms") },
    ]),
  );
}

/**
 * @param {DOMRect} first
 * @param {DOMRect} second
 */
function overlap(first, second) {
  return (
    first.left < second.right && second.left < first.right && first.top < second.bottom && second.top < first.bottom
  );
}
