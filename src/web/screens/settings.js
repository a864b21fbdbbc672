import { api } from "../api/client.js";
import { isMaster } from "../api/rights.js";
import { icon } from "../art/icons.js";
import { createApiKey, deleteApiKey } from "../dialogs/api-key.js";
import { editGuild } from "../dialogs/guild.js";
import { changePassword } from "../dialogs/password.js";
import { permissionsText } from "../game/permissions.js";
import { ago } from "../parts/clock.js";
import { copyable } from "../parts/copyable.js";
import { webhooksPanel } from "../parts/webhooks.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { columns, facts, link, pageHead, panel, rows } from "../ui/layout.js";
import { live } from "../ui/live.js";
import { paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";
import { PUBLIC_BOARD } from "./public-board.js";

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
  const charter = panel("Guild", guild.element, button("Edit guild", editGuild, { icon: "quill" }));
  if (!isMaster())
    return [pageHead("Settings", "The guild’s charter and its announcements."), charter, webhooksPanel()];
  return [
    pageHead(
      "Settings",
      "The guild’s charter, its keys and its announcements.",
      button("Change password", changePassword, { icon: "lock" }),
    ),
    columns(charter, keysPanel()),
    webhooksPanel(),
  ];
}

function keysPanel() {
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
