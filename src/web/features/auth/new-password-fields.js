import { passwordField, textField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";

/** @import { Spec } from "../../ui/form/fields.js" */

/**
 * A password that is typed twice. `read` throws a field error if the two differ.
 * @param {Spec} spec
 */
export function newPasswordFields(spec) {
  const password = passwordField({ ...spec, required: true }, "new-password");
  const repeated = textField({
    name: "repeated",
    label: `Repeat the ${spec.label.toLowerCase()}`,
    required: true,
    attributes: { type: "password", autocomplete: "new-password" },
  });
  function read() {
    if (password.read() !== repeated.read()) throw fieldError("repeated", "The two passwords differ.");
    return password.read();
  }
  return { content: [password.element, repeated.element], read };
}
