import { ALL_PERMISSIONS, PERMISSION_PRESETS, PERMISSIONS } from "../../core/auth/permissions.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { checkField } from "../../ui/form/fields.js";
import { buttonRow } from "../../ui/layout.js";

/** @import { Permission } from "../../core/api/types.js" */
/** @import { Field } from "../../ui/form/fields.js" */

/**
 * A checkbox for each permission, with buttons that select a preset.
 * @param {Permission[]} held
 * @returns {Field<Permission[]>}
 */
export function permissionsField(held) {
  const boxes = ALL_PERMISSIONS.map((name) => {
    const { label, description: hint } = PERMISSIONS[name];
    return { name, ...checkField({ name, label, hint, value: held.includes(name) }) };
  });
  /** @param {Permission[]} set */
  function tick(set) {
    for (const { name, element } of boxes) {
      for (const input of element.querySelectorAll("input")) input.checked = set.includes(name);
    }
  }
  /** @type {[string, Permission[]][]} */
  const sets = [...PERMISSION_PRESETS, ["All", ALL_PERMISSIONS], ["None", []]];
  const element = h(
    "fieldset",
    "permissions",
    h("legend", {}, "Permissions"),
    buttonRow(sets.map(([label, set]) => button(label, () => tick(set)))),
    boxes.map((box) => box.element),
    h("p", "hint", "Posting, reviewing, keeping the roll and giving rewards each include seeing everything."),
  );
  return { element, read: () => boxes.filter((box) => box.read()).map((box) => box.name) };
}
