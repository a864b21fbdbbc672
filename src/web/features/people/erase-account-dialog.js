import { api } from "../../core/api/client.js";
import { signOut } from "../../core/auth/sign-in.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { passwordField } from "../../ui/form/fields.js";

export function eraseOwnAccount() {
  const password = passwordField(
    { name: "password", label: "Your password", required: true, codes: ["invalid_credentials"] },
    "current-password",
  );
  formDialog("Erase your account?", {
    content: [
      h(
        "p",
        {},
        "You and all your characters leave the guild, and lose all that you own. ",
        "Every quest that you hold, alone or with others, is given up unpaid.",
      ),
      h("p", {}, "Your names, results and memos are taken out of the guild’s history. Nobody can undo this."),
      password.element,
    ],
    submitLabel: "Erase my account",
    tone: "danger",
    async submit() {
      const body = { password: password.read() };
      // As the user, even while they play a character.
      await api.delete("/hunters/{id}", {
        path: { id: "me" },
        query: { erase: true },
        body,
        actAs: null,
        isSlow: true,
      });
      signOut();
      return "Your account is erased.";
    },
  });
}
