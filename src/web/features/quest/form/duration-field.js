import { durationText, SECONDS, splitDuration } from "../../../core/format/time.js";
import { capitalised } from "../../../core/format/text.js";
import { unitsField } from "../../../ui/form/fields.js";

/** @import { Field, Spec } from "../../../ui/form/fields.js" */

/** @typedef {keyof typeof SECONDS} Unit */

/**
 * @param {Spec & { value?: number | null }} spec
 * @param {Unit[]} usual Another unit is added if the value has it, so that it survives an edit.
 * @returns {Field<number | null>} Seconds.
 */
export function durationField(spec, usual) {
  const parts = spec.value ? splitDuration(spec.value) : undefined;
  const units = /** @type {Unit[]} */ (Object.keys(SECONDS)).filter((unit) => usual.includes(unit) || parts?.[unit]);
  const field = unitsField(
    spec,
    units.map((unit) => [capitalised(`${unit}s`), parts?.[unit]]),
    (amount) => durationText(amount, 4),
  );
  return {
    element: field.element,
    read: () =>
      field.read()?.reduce((sum, amount, index) => sum + amount * SECONDS[units[index] ?? "second"], 0) || null,
  };
}
