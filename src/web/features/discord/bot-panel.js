import { api } from "../../core/api/client.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { buttonRow, facts, panel } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { callout } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { chooseChannel, chooseServer, disconnect, enterToken, installLink } from "./bot-dialogs.js";

/** @import { DiscordBot } from "../../core/api/types.js" */

export function discordPanel() {
  const bot = live({
    follows: /^guild\./,
    load: () => api.get("/guild/discord"),
    render: (bot) => h("div", "stack", bot.application_id ? connected(bot) : unconnected(bot)),
  });
  return panel("Discord bot", bot.element);
}

/** @param {DiscordBot} bot */
function unconnected({ interactions_url: url }) {
  return [
    h("p", "soft", "With a bot of the guild’s own, members join, sign up for sessions and do quests in Discord."),
    url
      ? buttonRow(button("Connect a bot", enterToken, { icon: "plus" }))
      : h(
          "p",
          {},
          "Discord must be able to reach this server. Its operator has to start it with --domain or --public-url.",
        ),
  ];
}

/** @param {DiscordBot} bot */
function connected(bot) {
  const roles = Object.keys(bot.rank_roles).length;
  const isPlaced = bot.server_id !== null;
  const nextStep =
    bot.has_token && !isPlaced && h("p", {}, "Next, ", installLink(bot), ". Then choose that server here.");
  return [
    bot.problems.map((problem) => callout("bad", problem)),
    facts([
      ["Bot", bot.name],
      ["Sessions", isPlaced && (bot.channel_id ? "Posted in a channel" : "Not posted")],
      ["Who may /join", isPlaced && (bot.open_to_join ? "Anyone in the server" : "Nobody")],
      ["Ranks with a role", isPlaced && String(roles)],
    ]),
    nextStep,
    buttonRow(
      bot.has_token && isPlaced && button("Channel and roles", () => chooseChannel(bot)),
      bot.has_token && button(isPlaced ? "Change server" : "Choose server", () => chooseServer(bot)),
      bot.has_token && button("Check", check),
      button("New token", enterToken),
      button("Disconnect", disconnect),
    ),
  ];
}

async function check() {
  const { problems } = await api.post("/guild/discord/check", { isSlow: true });
  if (!problems.length) return toast("The bot has all that it needs.");
  openDialog("What the bot lacks", (close) =>
    h(
      "div",
      "stack",
      problems.map((problem) => callout("warning", problem)),
      buttonRow(button("Done", close)),
    ),
  );
}
