import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { columns, link, pageHead } from "../../ui/layout.js";
import { changePassword } from "../auth/password-dialog.js";
import { totalsPanel } from "../economy/counters.js";
import { pursePanel } from "../economy/purse.js";
import { ownCharactersPanel } from "./own-characters.js";
import { partyPanel, profilePanel } from "./profile-panels.js";

/** @param {number} id */
export function profileScreen(id) {
  return [
    pageHead(
      "Your profile",
      "Who you are to the guild, and what it has paid you.",
      button("Change password", changePassword, { icon: "key" }),
      button("Erase my account", async () => (await import("./erase-account-dialog.js")).eraseOwnAccount()),
    ),
    rulebook().characters && ownCharactersPanel(),
    columns(
      [profilePanel(id), partyPanel(id, false, link("#/members", "All members")), totalsPanel(id)],
      pursePanel(id),
      "wide-second",
    ),
  ];
}
