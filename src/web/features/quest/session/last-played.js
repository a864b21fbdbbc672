// When each player last played a session.

import { allPages, api } from "../../../core/api/client.js";
import { startTimeText } from "../../../core/format/time.js";
import { openDialog } from "../../../ui/dialog.js";
import { h } from "../../../ui/dom.js";
import { rows } from "../../../ui/layout.js";
import { live } from "../../../ui/live.js";

/** @typedef {{ last_played_at: string | null }} Player */

/**
 * Those who have never played come first.
 * @param {Player} one
 * @param {Player} other
 */
export function byLongestWait(one, other) {
  const time = (/** @type {Player} */ { last_played_at: at }) => (at ? Date.parse(at) : -1);
  return time(one) - time(other);
}

/** @param {string} [q] Part of the name. */
export async function membersByWait(q) {
  return (await allPages((query) => api.get("/members", { query: { ...query, q } }))).sort(byLongestWait);
}

/** @param {Player} player */
export function lastPlayedText({ last_played_at: time }) {
  return time ? `last played ${startTimeText(time)}` : "has not played yet";
}

export function showLongestWaits() {
  const list = live({
    follows: /^(hunter\.|quest\.(taken|completed|amended|abandoned|cancelled|deleted))/,
    load: () => membersByWait(),
    render: (members) =>
      rows(members, (member) => ({ key: member.id, title: member.name, detail: lastPlayedText(member) })),
  });
  openDialog("Who has waited longest", () => [
    h("p", "soft", "A session counts for all of a player’s characters."),
    list.element,
  ]);
}
