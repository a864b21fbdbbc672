// Officers' dialogs that remove a hunter: suspending, which can be lifted, and erasing, which cannot.

import { api, getTagged } from "../../core/api/client.js";
import { OFFICERS_ACCESS_ENDS } from "../../core/auth/permissions.js";
import { isolated, quoted } from "../../core/format/text.js";
import { dateTimeText } from "../../core/format/time.js";
import { button } from "../../ui/buttons.js";
import { formDialog, openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { belongingsText, leavePageOf, typedNameDialog } from "../../ui/form/delete-dialog.js";
import { rows, tag } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";

/** @import { EventData, Hunter } from "../../core/api/types.js" */

const ERASED_NAME = "Erased hunter";
const HISTORY_LOST =
  "Their names, results and memos are taken out of the guild’s history, and amounts stay. This cannot be undone.";

/** @param {Hunter} hunter */
export function suspend({ id, name, permissions }) {
  formDialog(`Remove ${quoted(name)}?`, {
    content: [
      h(
        "p",
        {},
        "They and their characters are suspended: signed out, unable to sign in, and off the members and leaderboards. ",
        "They lose their sign-ups and offers.",
        permissions.length > 0 && " Their invitations end, and the webhooks that they set up are paused.",
      ),
      permissions.includes("roster") && h("p", {}, OFFICERS_ACCESS_ENDS),
      h("p", {}, "Their purse, belongings, quests and place in a party are kept, and you can reinstate them."),
    ],
    submitLabel: "Remove",
    tone: "danger",
    async submit() {
      await api.patch("/hunters/{id}", { path: { id }, body: { suspended: true } });
      return `${isolated(name)} is suspended.`;
    },
  });
}

/** @param {Hunter} hunter */
export async function reinstate({ id, name }) {
  await api.patch("/hunters/{id}", { path: { id }, body: { suspended: false } });
  toast(`${isolated(name)} can sign in again.`);
}

/** @param {number} id */
export async function eraseHunter(id) {
  const [{ value: hunter, etag }, characters] = await Promise.all([
    getTagged("/hunters/{id}", id),
    api.get("/hunters/{id}/characters", { path: { id }, query: { limit: 200 } }),
  ]);
  const { name, party } = hunter;
  const others = characters.items.map((character) => isolated(character.name)).join(", ");
  const consequences = [
    `Their account is deleted${others && `, and so are their characters: ${others}`}. ${belongingsText(hunter)}`,
    `Every quest that they hold, alone or with others, is released unpaid${party ? `, and they leave ${isolated(party.name)}` : ""}.`,
    ...(hunter.permissions.includes("roster") ? [OFFICERS_ACCESS_ENDS] : []),
    HISTORY_LOST,
  ];
  typedNameDialog(`Erase ${quoted(name)}?`, consequences, name, {
    submitLabel: "Erase",
    reopen: () => eraseHunter(id),
    async submit() {
      await erase(id, etag);
      leavePageOf("hunters");
      return "The hunter is erased.";
    },
  });
}

/**
 * @param {number} id
 * @param {string} [etag]
 */
function erase(id, etag) {
  return api.delete("/hunters/{id}", { path: { id }, query: { erase: true }, etag, isSlow: true });
}

/** Deleted hunters are in the events alone. */
export function openDeletedHunters() {
  const list = paged({
    follows: /^hunter\./,
    remembered: false,
    load: (cursor) => api.get("/events", { query: { type: "hunter.deleted", order: "desc", cursor, limit: 10 } }),
    empty: () => empty("hunter", "Nobody has been deleted"),
    render: (events) =>
      rows(events, ({ cursor, created_at: time, data }) => {
        const { hunter_id: id, hunter_name: name } = /** @type {EventData} */ (data);
        return {
          key: cursor,
          title: name,
          detail: `Deleted ${dateTimeText(time)}`,
          end: name === ERASED_NAME ? tag("Erased") : button("Erase", () => eraseDeleted(id, name), { about: name }),
        };
      }),
  });
  openDialog("Deleted hunters", () => [
    h("p", "soft", "The guild’s history still names them, until you erase them."),
    list.element,
  ]);
}

/**
 * @param {number} id
 * @param {string} name
 */
function eraseDeleted(id, name) {
  typedNameDialog(`Erase ${quoted(name)}?`, [HISTORY_LOST], name, {
    submitLabel: "Erase",
    submit: () => erase(id).then(() => "The hunter is erased."),
  });
}
