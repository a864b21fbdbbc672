import { api } from "../../core/api/client.js";
import { currentSignIn } from "../../core/auth/sign-in.js";
import { button } from "../../ui/buttons.js";
import { confirmDialog } from "../../ui/dialog.js";
import { buttonRow } from "../../ui/layout.js";

/** @import { Hunter } from "../../core/api/types.js" */

/** @param {Hunter} hunter */
export function unlinkButton({ id, external_id: externalId }) {
  const unlink = () =>
    confirmDialog("Unlink Discord?", "Its commands stop working for you, and your other devices are signed out.", {
      submitLabel: "Unlink",
      async submit() {
        await api.delete("/auth/discord-link", { actAs: null });
        return "Your account is no longer linked to Discord.";
      },
    });
  const isOwnLink = id === currentSignIn()?.hunterId && externalId?.startsWith("discord:");
  return isOwnLink && buttonRow(button("Unlink Discord", unlink));
}
