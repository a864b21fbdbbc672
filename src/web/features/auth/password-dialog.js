import { api } from "../../core/api/client.js";
import { ApiError, hasCode, isOutage } from "../../core/api/problem.js";
import { formDialog } from "../../ui/dialog.js";
import { passwordField } from "../../ui/form/fields.js";
import { newPasswordFields } from "./new-password-fields.js";

export function changePassword() {
  const current = passwordField(
    { name: "current_password", label: "Current password", required: true, codes: ["invalid_credentials"] },
    "current-password",
  );
  const next = newPasswordFields({
    name: "new_password",
    label: "New password",
    hint: "Your other devices are signed out.",
  });
  /** @type {string | undefined} A new password that got no answer, and so may be the current one by now. */
  let unanswered;

  /** @param {string} password */
  const changeFrom = (password) =>
    api.put("/auth/password", { body: { current_password: password, new_password: next.read() } });

  async function change() {
    try {
      await changeFrom(current.read());
    } catch (error) {
      if (unanswered === undefined || !hasCode(error, "invalid_credentials")) throw error;
      await changeFrom(unanswered);
    }
  }

  formDialog("Change password", {
    content: [current.element, ...next.content],
    submitLabel: "Change password",
    async submit() {
      const wanted = next.read();
      await change().catch((error) => {
        if (!isOutage(error)) throw error;
        unanswered = wanted;
        const detail =
          "The guild hall did not answer, so your password may already be the new one. Send this again to make sure.";
        throw new ApiError(0, { detail });
      });
      return "Your password is changed.";
    },
  });
}
