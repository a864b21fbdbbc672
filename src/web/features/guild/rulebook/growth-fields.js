import { capitalised, numberText } from "../../../core/format/text.js";
import { h, setChildren } from "../../../ui/dom.js";
import { checkField, numberField } from "../../../ui/form/fields.js";

/** @import { Rulebook } from "../../../core/api/types.js" */
/** @import { Field } from "../../../ui/form/fields.js" */
/** @import { FormContext } from "./editor.js" */

const MAX_STEPS = 1000;
const FIRST_STEP = 100;

/**
 * An input for each power above the lowest.
 * @param {Rulebook} draft
 */
export function growthFields({ renown_for_power: table, ranks }) {
  const isOn = checkField({ name: "renown_for_power", label: "Hunters grow by questing", value: Boolean(table) });
  const tooMany = h("p", "hint");
  const grows = () => isOn.read() && !isOn.element.hidden;
  const summary = h("summary", {});
  const boxes = h("div", "steps");
  const collapsible = h("details", "collapsible", summary, boxes);
  const savedLowest = ranks[0]?.min_hunter_power ?? 0;
  // Keyed by power, so that values survive while the range is being retyped.
  const entered = new Map(table?.map((renown, index) => [savedLowest + 1 + index, renown]));
  /** @type {Field<number>[]} */
  let steps = [];

  /**
   * @param {FormContext} setting
   * @param {number} lowest
   * @param {number} highest
   */
  function draw({ power: word, renown: renownWord }, lowest, highest) {
    isOn.element.hidden = highest - lowest > MAX_STEPS;
    tooMany.hidden = !isOn.element.hidden;
    setChildren(tooMany, `Hunters can grow by questing only up to ${word} ${numberText(lowest + MAX_STEPS)}.`);
    const length = grows() ? highest - lowest : 0;
    let [reached, stride] = [0, FIRST_STEP];
    steps = Array.from({ length }, (_, index) => {
      const power = lowest + 1 + index;
      const value = entered.get(power) ?? reached + stride;
      if (value > reached) [reached, stride] = [value, value - reached];
      const label = capitalised(`${word} ${numberText(power)}`);
      const step = numberField({ name: `renown_for_power.${index}`, label, required: true, value });
      step.element.addEventListener("input", () => entered.set(power, step.read()));
      return step;
    });
    collapsible.hidden = steps.length === 0;
    setChildren(summary, h("strong", {}, `The ${renownWord} that brings each ${word}`));
    setChildren(
      boxes,
      steps.map((step) => step.element),
    );
  }

  return {
    element: h("div", "collapsibles", isOn.element, tooMany, collapsible),
    isOn: isOn.read,
    draw,
    read: () => (grows() ? steps.map((step) => step.read()) : null),
  };
}
