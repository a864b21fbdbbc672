// The bell in the header: it counts unread notifications, opens their list, and shows a toast for one that arrives.

import { withNamesIsolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { live } from "../../ui/live.js";
import { toastWhenFree } from "../../ui/toast.js";
import { CAUSES_NOTIFICATIONS, loadNotifications, openNotifications } from "./list.js";

/** @import { Notification } from "./list.js" */

// A notification can end without an event, and an officer who plays a character gets no officer's events.
const POLL_MS = 10_000;
const MAX_COUNTED = 99;

/** @param {AbortSignal} signal Aborts when this user leaves. */
export function bell(signal) {
  /** @type {Notification[]} */
  let newest = [];
  /** @type {number | undefined} What was there when the app opened, or has been shown since, gets no toast. */
  let shownThrough;

  const open = () => openNotifications((id) => (shownThrough = Math.max(shownThrough ?? 0, id)));
  const arrived = () => newest.filter(({ id, read }) => !read && id > (shownThrough ?? id));

  function announce() {
    const [first, second] = arrived();
    if (!first || signal.aborted) return null;
    shownThrough = first.id;
    return withNamesIsolated(first.text) + (second ? " More under the bell." : "");
  }

  const { element, markStale } = live({
    quiet: true,
    follows: CAUSES_NOTIFICATIONS,
    pollMs: POLL_MS,
    async load() {
      const { items, unread } = await loadNotifications({ limit: 2 });
      newest = items;
      shownThrough ??= items[0]?.id ?? 0;
      if (arrived().length) toastWhenFree(announce, open);
      return unread;
    },
    render: (unread) => [
      button("Notifications", open, { tone: "bare", icon: "bell", about: unread ? `${unread} unread` : undefined }),
      unread > 0 && h("span", { class: "badge", "aria-hidden": "true" }, unread > MAX_COUNTED ? "99+" : `${unread}`),
    ],
  });
  element.classList.add("bell");
  return { element, markStale };
}
