import { api } from "../../core/api/client.js";
import { formDialog } from "../../ui/dialog.js";
import { passwordField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";

export function changePassword() {
  const field = { required: true };
  const current = passwordField(
    { ...field, name: "current_password", label: "Current password", codes: ["invalid_credentials"] },
    "current-password",
  );
  const next = passwordField(
    { ...field, name: "new_password", label: "New password", hint: "Your other devices are signed out." },
    "new-password",
  );
  const repeated = passwordField({ ...field, name: "repeated", label: "Repeat the new password" }, "new-password");
  formDialog("Change password", {
    content: [current.element, next.element, repeated.element],
    submitLabel: "Change password",
    async submit() {
      if (next.read() !== repeated.read()) throw fieldError("repeated", "The two new passwords differ.");
      await api.put("/auth/password", { body: { current_password: current.read(), new_password: next.read() } });
      return "Your password is changed.";
    },
  });
}
