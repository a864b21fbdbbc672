// A hunter's account status, and the officers' actions on it.

import { api } from "../../core/api/client.js";
import { isMaster, may, mayRemove, maySetPassword } from "../../core/auth/current-user.js";
import { permissionsText } from "../../core/auth/permissions.js";
import { button } from "../../ui/buttons.js";
import { buttonRow, facts, panel, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { invitePersonally } from "../auth/invitation-dialogs.js";
import { bringBack, editPermissions, retire } from "./account-dialogs.js";

/** @import { Hunter } from "../../core/api/types.js" */

/** @param {Hunter} hunter */
export function statusTags({ permissions, player_id: player, retired }) {
  const words = [permissions.length > 0 && "Officer", Boolean(player) && "Character", retired && "Retired"];
  return words.flatMap((word) => (word ? [" ", tag(word)] : []));
}

/** @param {number} id */
export function accountPanel(id) {
  const account = live({
    follows: /^(hunter\.|invitation\.used)/,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => [
      facts([
        ["Permissions", permissionsText(hunter.permissions)],
        ["Password", hunter.has_password ? "Set" : "None"],
        ["Standing", hunter.retired ? "Retired" : "In play"],
      ]),
      buttonRow(
        isMaster() && !hunter.player_id && button("Set permissions", () => editPermissions(id), { icon: "key" }),
        maySetPassword(hunter) && button("Password link", () => invitePersonally(hunter), { icon: "letter" }),
        hunter.retired
          ? may("roster") && button("Bring back", () => bringBack(hunter))
          : mayRemove(hunter) && button("Retire", () => retire(hunter)),
      ),
    ],
  });
  return panel("Account", account.element);
}
