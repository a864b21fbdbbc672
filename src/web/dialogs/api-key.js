import { api } from "../api/client.js";
import { ALL_PERMISSIONS, allows } from "../game/permissions.js";
import { quoted } from "../game/words.js";
import { permissionsField } from "../parts/permissions.js";
import { confirmDialog, formDialog } from "../ui/dialog.js";
import { textField } from "../ui/fields.js";
import { showSecret } from "./secret.js";

/** @import { ApiKey } from "../api/types.js" */

export function createApiKey() {
  const name = textField({
    name: "name",
    label: "Name",
    required: true,
    hint: "What will use it. The chronicle names it as the actor.",
  });
  const permissions = permissionsField(ALL_PERMISSIONS);
  formDialog("Make a key", {
    content: [name.element, permissions.element],
    submitLabel: "Make key",
    async submit() {
      const made = await api.post("/api-keys", { body: { name: name.read(), permissions: permissions.read() } });
      const hasAll = ALL_PERMISSIONS.every((permission) => allows(made.permissions, permission));
      showSecret("Your new key", {
        label: "API key",
        secret: made.key ?? "",
        warning: `Whoever holds it has ${hasAll ? "the Guild Master’s powers" : "its permissions"}.`,
      });
    },
  });
}

/** @param {ApiKey} key */
export function deleteApiKey(key) {
  confirmDialog(
    `Revoke ${quoted(key.name)}?`,
    "Whatever uses it stops working at once, as do the hunters’ sign-ins and the invitations that it made.",
    {
      submitLabel: "Revoke key",
      submit: () => api.delete("/api-keys/{id}", { path: { id: key.id } }),
    },
  );
}
