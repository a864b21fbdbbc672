// The list of a user's notifications.

import { api } from "../../core/api/client.js";
import { may, ownHunter } from "../../core/auth/current-user.js";
import { withNamesIsolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { buttonRow, rows, tag } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";

/** @import { Schemas } from "../../core/api/types.js" */
/** @import { IconName } from "../../ui/icons.js" */

/** @typedef {Schemas["Notification"]} Notification */

// Only the most frequent events that notify nobody are left out, so that a new type needs nothing here.
export const CAUSES_NOTIFICATIONS = /^(?!hunter\.created|item\.|shop\.item_)/;

/** @type {[types: RegExp, picture: IconName, address?: string][]} The first match counts. */
const KINDS = [
  [/^quest\.(taken|tasks_finished|submitted|rejected)/, "scroll", "#/my-quests"],
  [/^quest\./, "scroll"],
  [/^proposal\.accepted/, "calendar"],
  [/^proposal\./, "calendar", "#/sessions"],
  [/^offer\./, "letter", "#/members"],
  [/^party\./, "party", "#/profile"],
  [/^(money|award|gift|spending|shop)\./, "purse", "#/profile"],
  [/^hero\./, "sword", "#/hero"],
  [/^(gear|loadout)\./, "head", "#/gear"],
  [/^(hunter|import|counter)\./, "spark", "#/profile"],
];

/**
 * As the user, whichever character is played, so that an officer's are always among them.
 * @param {{ cursor?: string, limit?: number }} query
 */
export function loadNotifications(query) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const time_zone = zone === "Etc/Unknown" ? undefined : zone;
  return api.get("/notifications", { query: { ...query, time_zone }, actAs: null });
}

/** @param {(id: number) => void} onShown Called with the newest one's id. */
export function openNotifications(onShown) {
  /** @type {Set<number>} They stay marked as new until the list is closed. */
  const unreadIds = new Set();
  let newestId = 0;
  let markedThrough = 0;
  let hasUnreadElsewhere = false;

  const markRead = () => api.post("/notifications/read", { body: { up_to_id: newestId }, actAs: null });

  /** @param {string} [cursor] */
  async function load(cursor) {
    const page = await loadNotifications({ cursor });
    for (const { id, read } of page.items) if (!read) unreadIds.add(id);
    if (!cursor) newestId = page.items[0]?.id ?? 0;
    onShown(newestId);
    // They count as read only once all of them have been shown.
    hasUnreadElsewhere = page.unread > [...unreadIds].filter((id) => id > markedThrough).length;
    if (page.unread && !hasUnreadElsewhere && newestId > markedThrough) {
      markedThrough = newestId;
      // If it fails, they stay unread until the list is opened again.
      markRead().catch(() => {});
    }
    return page;
  }

  openDialog("Notifications", (close) => {
    const list = paged({
      follows: CAUSES_NOTIFICATIONS,
      remembered: false,
      load,
      empty: () => empty("bell", "Nothing yet", "What others do to your quests, party or purse will show here."),
      render: (notifications) => [
        hasUnreadElsewhere && buttonRow(button("Mark all as read", markRead, { icon: "check" })),
        rows(notifications, (notification) => row(notification, unreadIds.has(notification.id), close)),
      ],
    });
    return h("div", "notifications", list.element);
  });
}

/**
 * @param {Notification} notification
 * @param {boolean} isNew
 * @param {() => void} close
 */
function row(notification, isNew, close) {
  const [, picture = "bell", address] = KINDS.find(([types]) => types.test(notification.type)) ?? [];
  const href = addressOf(notification, address);
  const text = withNamesIsolated(notification.text);
  return {
    key: notification.id,
    lead: icon(picture),
    title: href ? h("a", { href, onclick: close }, text) : text,
    detail: [isNew && [tag("New", "good"), " "], ago(notification.created_at)],
  };
}

/**
 * Nothing for another character's, since every screen shows the one who is played.
 * @param {Notification} notification
 * @param {string} [ofKind]
 */
function addressOf({ type, hunter_id: hunterId, quest_id: questId }, ofKind) {
  const ofQuest = questId && type !== "quest.deleted" && `#/quests/${questId}`;
  if (type === "proposal.created") return ofKind;
  if (type === "hunter.submitted") return "#/";
  if (/^hunter\.(approved|rejected)/.test(type)) return ofKind;
  if (!hunterId) return may("read") && ofQuest;
  return hunterId === ownHunter() && (ofKind ?? ofQuest);
}
