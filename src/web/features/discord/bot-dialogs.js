import { api } from "../../core/api/client.js";
import { rulebook } from "../../core/rulebook.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { checkField, selectField, textField } from "../../ui/form/fields.js";

/** @import { DiscordBot, DiscordChoice } from "../../core/api/types.js" */

const PORTAL = "https://discord.com/developers/applications";

/**
 * @param {string | null | undefined} href
 * @param {string} text
 */
function outsideLink(href, text) {
  return h("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** @param {DiscordBot} bot */
export function installLink(bot) {
  return outsideLink(bot.install_url, "add the bot to your Discord server");
}

export function enterToken() {
  const token = textField({
    name: "bot_token",
    label: "Bot token",
    required: true,
    hint: "It is never shown again, and no backup holds it.",
    codes: ["discord_in_use"],
    attributes: { type: "password" },
  });
  formDialog("Connect a bot", {
    content: [
      h(
        "p",
        {},
        "Create an application in ",
        outsideLink(PORTAL, "Discord’s Developer Portal"),
        ". On its Bot page, press Reset Token and copy the token.",
      ),
      token.element,
    ],
    submitLabel: "Connect",
    async submit() {
      const { name } = await api.put("/guild/discord", { body: { bot_token: token.read() }, isSlow: true });
      return `${name} is connected.`;
    },
  });
}

/**
 * @param {DiscordChoice[]} choices
 * @param {string} [prefix]
 * @returns {[string, string][]}
 */
function optionsOf(choices, prefix = "") {
  /** @type {[string, string][]} */
  const named = choices.map(({ id, name, problem }) => [id, prefix + name + (problem ? ` (${problem})` : "")]);
  return [["", "None"], ...named];
}

/** @param {DiscordBot} bot */
export async function chooseServer(bot) {
  const { servers } = await api.get("/guild/discord/choices", { isSlow: true });
  const server = selectField({
    name: "server_id",
    label: "Server",
    options: optionsOf(servers),
    value: bot.server_id ?? (servers.length === 1 ? servers[0]?.id : ""),
    hint: h("span", {}, "If it is not listed, ", installLink(bot), " and open this again."),
  });
  formDialog("Discord server", {
    content: [
      h("p", {}, "The bot answers in this server only. A change clears its channel and roles."),
      server.element,
    ],
    submitLabel: "Save",
    async submit() {
      await api.patch("/guild/discord", { body: { server_id: server.read() || null }, isSlow: true });
      return "The server is saved.";
    },
  });
}

/** @param {DiscordBot} bot */
export async function chooseChannel(bot) {
  const { channels, roles } = await api.get("/guild/discord/choices", { isSlow: true });
  const channel = selectField({
    name: "channel_id",
    label: "Channel for sessions",
    options: optionsOf(channels, "#"),
    value: bot.channel_id,
    hint: "Whoever can read it sees each session and who comes.",
  });
  const isOpen = checkField({ name: "open_to_join", label: "Anyone in the server may /join", value: bot.open_to_join });
  const rankRoles = rulebook().ranks.map(({ key, name }) => ({
    key,
    ...selectField({
      name: `rank_roles.${key}`,
      label: `Role for ${name}`,
      options: optionsOf(roles),
      value: bot.rank_roles[key],
    }),
  }));
  formDialog("Channel and roles", {
    content: [channel.element, isOpen.element, rankRoles.map((field) => field.element)],
    submitLabel: "Save",
    async submit() {
      const body = {
        channel_id: channel.read() || null,
        open_to_join: isOpen.read(),
        rank_roles: Object.fromEntries(rankRoles.map(({ key, read }) => [key, read() || null])),
      };
      await api.patch("/guild/discord", { body, isSlow: true });
      return "The bot’s settings are saved.";
    },
  });
}

export function disconnect() {
  const consequence =
    "Its commands stop, and members without a password cannot sign in. Its messages and roles stay in Discord.";
  confirmDialog("Disconnect the bot?", consequence, {
    submitLabel: "Disconnect",
    async submit() {
      await api.delete("/guild/discord", { isSlow: true });
      return "The bot is disconnected.";
    },
  });
}
