import { hasCode } from "../../core/api/problem.js";
import { checkField } from "../../ui/form/fields.js";

const SHORTFALLS = ["insufficient_funds", "not_enough_items", "not_enough_renown"];

/** A box that appears once the server has said that someone no longer has what must go back. */
export function shortfallField() {
  const field = checkField({
    name: "forgive_shortfall",
    label: "Take what is there, and forgive the rest",
    hint: "The leaderboard is corrected in full all the same.",
  });
  field.element.hidden = true;
  return {
    ...field,

    /**
     * @param {unknown} error
     * @returns {never}
     */
    offerAfter(error) {
      if (SHORTFALLS.some((code) => hasCode(error, code))) field.element.hidden = false;
      throw error;
    },
  };
}
