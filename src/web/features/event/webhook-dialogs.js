import { api, getTagged } from "../../core/api/client.js";
import { ApiError, isOutage } from "../../core/api/problem.js";
import { may } from "../../core/auth/current-user.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { choiceField, textField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";
import { showSecret } from "../../ui/secret-dialog.js";
import { discordMistake } from "./discord-url.js";
import { topicsField, topicsText } from "./webhook-topics.js";

/** @import { Webhook } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

/** @typedef {Webhook["format"]} Format */

const URL_HINTS = {
  discord: "In Discord: Edit Channel, Integrations, Webhooks, New Webhook, Copy Webhook URL.",
  json: "Each event is posted there as JSON, with a signature.",
};

export function addWebhook() {
  const format = choiceField({
    name: "format",
    label: "Send to",
    options: [
      ["discord", "A Discord channel"],
      ["json", "A program, as JSON"],
    ],
  });
  const hint = h("span");
  const url = urlField("Webhook URL", [hint, " It is a secret, and is not shown again."], true);
  const topics = { discord: topicsField("discord"), json: topicsField("json") };
  formDialog("Add a webhook", {
    // A JSON webhook also receives private events, so it needs `read`.
    content: [may("read") && format.element, url.element, topics.discord.element, topics.json.element],
    preview() {
      hint.textContent = URL_HINTS[format.read()];
      for (const [name, { element }] of Object.entries(topics)) element.hidden = name !== format.read();
    },
    submitLabel: "Add webhook",
    async submit() {
      const body = { format: format.read(), url: url.read().trim(), types: topics[format.read()].read() };
      check(body.format, body);
      const made = await api.post("/webhooks", { body }).catch(warnOfDuplicate);
      if (made.format === "discord") return "The webhook is added. Send a test to see it in the channel.";
      return showSecret("The webhook is added", {
        label: "Signing secret",
        secret: made.secret ?? "",
        warning: "Your program needs it to check that a delivery comes from this guild.",
      });
    },
  });
}

/**
 * The server does not store a response with a secret for retries, so resending could create a second webhook.
 * @param {unknown} error
 * @returns {never}
 */
function warnOfDuplicate(error) {
  if (!isOutage(error)) throw error;
  throw new ApiError(0, {
    detail: "The guild hall did not answer. Look whether the webhook is in the list before you add it again.",
  });
}

/** @param {number} id */
export async function editWebhook(id) {
  const reread = () => getTagged("/webhooks/{id}", id);
  const opened = await reread();
  const { format, host, types } = opened.value;
  const url = urlField("New webhook URL", `Leave it blank to keep the one at ${host}.`, false);
  const topics = topicsField(format, types);
  editDialog("Edit webhook", {
    opened,
    reread,
    read: () => ({ url: url.read().trim(), types: topics.read() }),
    async save(body, etag) {
      check(format, body);
      await api.patch("/webhooks/{id}", { path: { id }, body, etag });
      return "The webhook is saved.";
    },
    content: [(format === "discord" || may("read")) && url.element, topics.element],
  });
}

/** @param {Webhook} webhook */
export function deleteWebhook({ id, host, types }) {
  const consequence = `Nothing more is sent there, not even what is still waiting. It announces: ${topicsText(types)}.`;
  confirmDialog(`Delete the webhook to ${host}?`, consequence, {
    submitLabel: "Delete webhook",
    async submit() {
      await api.delete("/webhooks/{id}", { path: { id } });
      return "The webhook is deleted.";
    },
  });
}

/**
 * @param {string} label
 * @param {Child} hint
 * @param {boolean} required
 */
function urlField(label, hint, required) {
  const attributes = { inputmode: "url", dir: "ltr", spellcheck: "false", autocapitalize: "none" };
  return textField({ name: "url", label, hint, required, attributes });
}

/**
 * Mistakes that would make a webhook which never works.
 * @param {Format} format
 * @param {{ url?: string, types?: string[] }} body
 */
function check(format, { url = "", types }) {
  const mistake = discordMistake(format, url);
  if (mistake) throw fieldError("url", mistake);
  if (types?.length === 0) throw fieldError("types", "Choose at least one thing to announce.");
}
