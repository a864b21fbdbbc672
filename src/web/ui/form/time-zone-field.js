import { h, uniqueId } from "../dom.js";
import { textField } from "./fields.js";

/** @import { Field } from "./fields.js" */

/**
 * A guild's time zone, with suggestions.
 * @param {string} [value] Without it, this device's.
 * @returns {Field<string>}
 */
export function timeZoneField(value) {
  const ofDevice = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = h(
    "datalist",
    { id: uniqueId() },
    Intl.supportedValuesOf("timeZone").map((zone) => h("option", { value: zone })),
  );
  const field = textField({
    name: "time_zone",
    label: "Time zone",
    required: true,
    value: value ?? ofDevice,
    hint: `Days start at its midnight. This device is in ${ofDevice}.`,
    attributes: { list: zones.id },
  });
  field.element.append(zones);
  return field;
}
