import { api } from "../../core/api/client.js";
import { isMaster } from "../../core/auth/current-user.js";
import { button } from "../../ui/buttons.js";
import { copyable } from "../../ui/copyable.js";
import { columns, facts, pageHead, panel } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { keysPanel } from "../auth/api-keys.js";
import { changePassword } from "../auth/password-dialog.js";
import { discordPanel } from "../discord/bot-panel.js";
import { webhooksPanel } from "../event/webhooks-panel.js";
import { PUBLIC_BOARD } from "../quest/public-board-screen.js";
import { backupPanel } from "./backup-panel.js";
import { backupStatus } from "./backup-status.js";
import { editGuild } from "./guild-dialog.js";

export function settingsScreen() {
  const guild = live({
    follows: /^guild\./,
    load: () => api.get("/guild"),
    render: ({ name, slug, master, public_board: isPublic }) => [
      facts([
        ["Name", name],
        ["Guild Master", master.name],
        ["Gender", master.gender],
        ["Age", master.age],
      ]),
      copyable("Link for your players", `${location.origin}/?guild=${slug}`),
      isPublic && copyable("Public board", `${location.origin}/?guild=${slug}${PUBLIC_BOARD}`),
    ],
  });
  const guildPanel = panel(
    "Guild",
    [guild.element, backupStatus()],
    button("Edit guild", editGuild, { icon: "quill" }),
  );
  if (!isMaster())
    return [pageHead("Settings", "The guild’s charter and its announcements."), guildPanel, webhooksPanel()];
  return [
    pageHead(
      "Settings",
      "The guild’s charter, its keys and its announcements.",
      button("Change password", changePassword, { icon: "lock" }),
    ),
    columns([guildPanel, discordPanel()], [keysPanel(), backupPanel()]),
    webhooksPanel(),
  ];
}
