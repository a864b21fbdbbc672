import { api } from "../api/client.js";
import { quoted } from "../game/words.js";
import { copyable } from "../parts/copyable.js";
import { button } from "../ui/buttons.js";
import { confirmDialog, formDialog, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { callout } from "../ui/states.js";

/** @import { ApiKey } from "../api/types.js" */

export function createApiKey() {
  const name = textField({
    name: "name",
    label: "Name",
    required: true,
    hint: "What will use it. The chronicle names it as the actor.",
  });
  formDialog("Make a key", {
    content: name.element,
    submitLabel: "Make key",
    async submit() {
      const made = await api.post("/api-keys", { body: { name: name.read() } });
      // Opened once this form has closed, so that focus goes back to the page afterwards.
      setTimeout(() => showSecret(made.key ?? ""));
    },
  });
}

/** @param {string} secret */
function showSecret(secret) {
  openDialog("Your new key", (close) =>
    h(
      "div",
      "form",
      callout("warning", "Copy it now: it is never shown again. Whoever holds it has the Guild Master’s powers."),
      copyable("API key", secret),
      h("div", "form-actions", button("Done", close, { tone: "primary" })),
    ),
  );
}

/** @param {ApiKey} key */
export function deleteApiKey(key) {
  confirmDialog(
    `Revoke ${quoted(key.name)}?`,
    "Whatever uses it stops working at once, as do the hunters’ sign-ins that it made.",
    {
      submitLabel: "Revoke key",
      submit: () => api.delete("/api-keys/{id}", { path: { id: key.id } }),
    },
  );
}
