import { api } from "../../core/api/client.js";
import { serverNow } from "../../core/api/server-clock.js";
import { durationText } from "../../core/format/time.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { panel, rows, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { addWebhook, deleteWebhook, editWebhook } from "./webhook-dialogs.js";
import { topicsText } from "./webhook-topics.js";

/** @import { Webhook } from "../../core/api/types.js" */

// Polled, because deliveries emit no events: such an event would itself need delivering.
const POLL_MS = 3000;

export function webhooksPanel() {
  const list = live({
    follows: /^webhook\./,
    pollMs: POLL_MS,
    load: () => api.get("/webhooks"),
    render: ({ items }) =>
      items.length
        ? h("div", "webhooks", rows(items, webhookRow))
        : empty(
            "horn",
            "Nothing is announced yet",
            "Paste a Discord channel’s webhook URL to hear of new quests there.",
          ),
  });
  const purpose = h(
    "p",
    "soft",
    "A webhook posts the guild’s news to a Discord channel, or its events to a program. A channel is told nothing private.",
  );
  return panel("Announcements", [purpose, list.element], button("Add a webhook", addWebhook, { icon: "plus" }));
}

/**
 * @param {Webhook} webhook
 * @param {number} index
 */
function webhookRow(webhook, index) {
  const { id, host, format, types, paused, last_success_at: success } = webhook;
  const name = format === "discord" ? "Discord channel" : "Program";
  // Every Discord channel has the same host.
  const about = `webhook ${index + 1}`;
  return {
    key: id,
    title: [name, h("span", "soft", ` at ${host} `), stateTag(webhook)],
    detail: [
      h("p", {}, topicsText(types)),
      h("p", {}, success ? ["Last worked ", ago(success), "."] : "Nothing has been delivered yet."),
      errorLine(webhook),
    ],
    end: [
      button("Send a test", () => sendTest(id), { about }),
      button(paused ? "Resume" : "Pause", () => setPaused(id, !paused), { about }),
      button("Edit", () => editWebhook(id), { tone: "bare", icon: "quill", about }),
      button("Delete", () => deleteWebhook(webhook), { tone: "bare", icon: "trash", about }),
    ],
  };
}

/** @param {Webhook} webhook */
function stateTag({ paused, last_error: error, last_success_at: success }) {
  if (paused) return tag("Paused");
  if (error) return tag("Failing", "bad");
  return success && tag("Working", "good");
}

/** @param {Webhook} webhook */
function errorLine({ paused, last_error: error, next_attempt_at: next }) {
  if (!error) return paused && h("p", {}, "What happens meanwhile is sent when you resume it.");
  const seconds = next ? (Date.parse(next) - serverNow()) / 1000 : 0;
  const retry = seconds < 60 ? "It is being tried again." : `The next try is in ${durationText(seconds, 1)}.`;
  return h("p", "webhook-error", error, " ", paused ? "Once that is mended, resume it." : next && retry);
}

/** @param {number} id */
async function sendTest(id) {
  // The server's timeout for the receiver is as long as the app's usual one for the server.
  const { delivered, error } = await api.post("/webhooks/{id}/test", { path: { id }, isSlow: true });
  if (delivered) toast("The test was delivered.");
  else toast(`The test did not arrive. ${error}`, "bad");
}

/**
 * @param {number} id
 * @param {boolean} paused
 */
async function setPaused(id, paused) {
  await api.patch("/webhooks/{id}", { path: { id }, body: { paused } });
  toast(paused ? "The webhook is paused." : "The webhook goes on where it stopped.");
}
