import { api } from "../../core/api/client.js";
import { permissionsText } from "../../core/auth/permissions.js";
import { quoted } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";
import { icon } from "../../ui/icons.js";
import { link, panel, rows } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { ago } from "../../ui/relative-time.js";
import { showSecret } from "../../ui/secret-dialog.js";
import { empty } from "../../ui/states.js";
import { permissionsField } from "./permissions-field.js";

/** @import { ApiKey } from "../../core/api/types.js" */

function createApiKey() {
  const name = textField({
    name: "name",
    label: "Name",
    required: true,
    hint: "What will use it. The chronicle names it as the actor.",
  });
  const permissions = permissionsField([]);
  formDialog("Make a key", {
    content: [name.element, permissions.element],
    submitLabel: "Make key",
    async submit() {
      const made = await api.post("/api-keys", { body: { name: name.read(), permissions: permissions.read() } });
      showSecret("Your new key", {
        label: "API key",
        secret: made.key ?? "",
        warning: `Whoever holds it has: ${permissionsText(made.permissions)}.`,
      });
    },
  });
}

/** @param {ApiKey} key */
function deleteApiKey(key) {
  confirmDialog(
    `Revoke ${quoted(key.name)}?`,
    "Whatever uses it stops working at once, as do the hunters’ sign-ins and the invitations that it made.",
    {
      submitLabel: "Revoke key",
      submit: () => api.delete("/api-keys/{id}", { path: { id: key.id } }),
    },
  );
}

export function keysPanel() {
  const keys = paged({
    follows: /^api_key\./,
    load: (cursor) => api.get("/api-keys", { query: { cursor, limit: 10 } }),
    empty: () => empty("key", "No keys yet", "Make one for each bot or game server."),
    render: (items) =>
      rows(items, (key) => ({
        key: key.id,
        lead: icon("key"),
        title: key.name,
        detail: [permissionsText(key.permissions), " · made ", ago(key.created_at)],
        end: button("Revoke", () => deleteApiKey(key), { about: key.name }),
      })),
  });
  const purpose = h(
    "p",
    "soft",
    "A key lets a program do what you allow it. See the ",
    link("/docs/", "API reference"),
    ".",
  );
  return panel("API keys", [purpose, keys.element], button("Make a key", createApiKey, { icon: "plus" }));
}
