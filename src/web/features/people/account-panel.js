// A hunter's account status, and the officers' actions on it.

import { api } from "../../core/api/client.js";
import { isMaster, may, mayRemove, maySetPassword } from "../../core/auth/current-user.js";
import { permissionsText } from "../../core/auth/permissions.js";
import { button } from "../../ui/buttons.js";
import { askToDelete } from "../../ui/form/delete-dialog.js";
import { buttonRow, facts, panel, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { invitePersonally } from "../auth/invitation-dialogs.js";
import { bringBack, editPermissions, retire } from "./account-dialogs.js";
import { standingOf } from "./own-characters.js";
import { editExternalIds, externalIdList, externalIdsOf } from "./external-ids.js";
import { eraseHunter, reinstate, suspend } from "./removal-dialogs.js";

/** @import { Hunter } from "../../core/api/types.js" */

/** @param {Hunter} hunter */
export function statusTags({ permissions, player_id: player, retired, suspended, pending }) {
  const words = [
    permissions.length > 0 && "Officer",
    Boolean(player) && "Character",
    retired && "Retired",
    pending && !retired && "Not approved",
    suspended && "Suspended",
  ];
  return words.flatMap((word) => (word ? [" ", tag(word)] : []));
}

/**
 * Suspends the hunter, or lifts that.
 * @param {Hunter} hunter
 * @param {{ tone?: "bare", about?: string }} [options]
 */
export function removalButton(hunter, options) {
  if (!mayRemove(hunter)) return null;
  return hunter.suspended
    ? button("Reinstate", () => reinstate(hunter), { ...options, icon: "check" })
    : button("Remove", () => suspend(hunter), { ...options, icon: "door" });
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
        ["Standing", standingOf(hunter) || "In play"],
        ["External ids", externalIdsOf(hunter).length > 0 && externalIdList(hunter)],
      ]),
      buttonRow(
        isMaster() && !hunter.player_id && button("Set permissions", () => editPermissions(id), { icon: "key" }),
        maySetPassword(hunter) && button("Password link", () => invitePersonally(hunter), { icon: "letter" }),
        maySetPassword(hunter) && externalIdsOf(hunter).length > 0 && button("External ids", () => editExternalIds(id)),
        hunter.retired
          ? may("roster") && button("Bring back", () => bringBack(hunter))
          : mayRemove(hunter) && button("Retire", () => retire(hunter)),
      ),
      mayRemove(hunter) &&
        buttonRow(
          button("Delete", () => askToDelete("hunters", id), { icon: "trash" }),
          isMaster() && button("Erase", () => eraseHunter(id), { icon: "warning" }),
        ),
    ],
  });
  return panel("Account", account.element);
}
