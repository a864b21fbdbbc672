import { button } from "../../../ui/buttons.js";
import { h } from "../../../ui/dom.js";
import { collapsible } from "../../../ui/form/collapsible.js";
import { checkField, grouped } from "../../../ui/form/fields.js";
import { fieldError } from "../../../ui/form/form.js";
import { picker } from "../../../ui/picker.js";
import { MEMBER_SEARCH, memberRow, ROLL_SEARCH } from "../../people/hunter-picker.js";
import { MAX_SEATS } from "./sessions.js";

/** @import { Field } from "../../../ui/form/fields.js" */

/** @typedef {{ id: number, name: string, power?: number }} Named */

/**
 * Who attended a session. By default, the hunters with a seat.
 * @param {string} label
 * @param {{ hunter: Named, seated: boolean }[]} signUps
 * @param {{ isPast?: boolean }} [options] Someone who has retired since may have been at a past one.
 * @returns {Field<Named[]> & { ids: () => number[] }} `ids` throws a field error if too few or too many are ticked.
 */
export function attendanceField(label, signUps, { isPast } = {}) {
  const list = h("div", "checkboxes");
  /** @type {{ card: Named, box: Field<boolean> }[]} */
  const candidates = [];

  /**
   * @param {Named} card
   * @param {boolean} value
   * @param {string} [hint]
   */
  function add(card, value, hint) {
    const box = checkField({ name: `came-${card.id}`, label: card.name, value, hint });
    candidates.push({ card, box });
    list.append(box.element);
  }

  /** @param {Named} card */
  function admit(card) {
    add(card, true, isPast ? "Added" : "Not signed up");
    search.redraw();
    list.lastElementChild?.querySelector("input")?.focus({ preventScroll: true });
    list.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const search = picker({
    ...(isPast ? ROLL_SEARCH : MEMBER_SEARCH),
    isLazy: true,
    describe(card) {
      const disabled = candidates.some((candidate) => candidate.card.id === card.id);
      return { ...memberRow(card), end: button("Add", () => admit(card), { about: card.name, disabled }) };
    },
  });
  const others = collapsible(
    () => ["Someone else", isPast ? "who was left out" : "who did not sign up"],
    search.element,
  );
  const element = grouped({ name: "hunter_ids", label }, h("div", "collapsibles", list, others));
  for (const { hunter, seated } of signUps) add(hunter, seated, seated ? undefined : "Waiting");

  const read = () => candidates.filter(({ box }) => box.read()).map(({ card }) => card);
  function ids() {
    const { length } = read();
    if (!length || length > MAX_SEATS) throw fieldError("hunter_ids", `Tick 1 to ${MAX_SEATS} hunters.`);
    return read().map(({ id }) => id);
  }
  return { element, read, ids };
}
