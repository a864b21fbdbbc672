import { api } from "../../core/api/client.js";
import { mayJoinParty } from "../../core/ranks.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { filterBar, noMatches, searchFilter, selectFilter } from "../../ui/filters.js";
import { columns, pageHead, panel, rows, tag } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { profileLine } from "./character-profile.js";
import { memberRow } from "./hunter-picker.js";
import { lastPlayedText, membersByWait } from "../quest/session/last-played.js";
import { hasSessions } from "../quest/session/sessions.js";
import { hasOffers, offersPanel, openOffers } from "./offers.js";
import { inviteToParty } from "./party-membership.js";
import { partyPanel } from "./profile-panels.js";

/** @import { Card, Hunter, Offer } from "../../core/api/types.js" */

/** @param {number} id */
export function membersScreen(id) {
  const playersFormParties = rulebook().party.formed_by_players;
  const q = searchFilter("Search by name", "");
  const order = selectFilter("order", "Order", [
    ["", "As they joined"],
    ["wait", "Longest without a session"],
  ]);
  order.element.hidden = !hasSessions();
  /** @param {string} [cursor] */
  async function members(cursor) {
    const search = q.read().trim() || undefined;
    if (order.read()) return { items: await membersByWait(search), next_cursor: null };
    return api.get("/members", { query: { q: search, cursor, limit: 20 } });
  }
  const list = paged({
    follows: /^(hunter|party|offer)\./,
    async load(cursor) {
      const [page, viewer, offers] = await Promise.all([
        members(cursor),
        api.get("/hunters/{id}", { path: { id } }),
        playersFormParties ? openOffers() : [],
      ]);
      const sent = offers.filter((offer) => offer.kind === "party" && offer.from.id === id);
      return { ...page, items: page.items.map((card) => ({ card, viewer, sent })) };
    },
    empty: noMatches,
    render: (items) => rows(items, entryRow),
  });
  const everyone = panel("Everyone", [filterBar({ q, order }, list.reload), list.element]);
  const lead = playersFormParties ? "Find company, and ask them into a party." : "Who else is in the guild.";
  return [
    pageHead("Members", lead),
    hasOffers() ? columns([offersPanel(id), playersFormParties && partyPanel(id, false)], everyone) : everyone,
  ];
}

/** @typedef {{ card: Card & { last_played_at: string | null }, viewer: Hunter, sent: Offer[] }} Entry */

/** @param {Entry} entry */
function entryRow(entry) {
  const row = memberRow(entry.card);
  const detail = [row.detail, hasSessions() && ` · ${lastPlayedText(entry.card)}`, profileLine(entry.card.profile)];
  return { ...row, detail, end: memberAction(entry) };
}

/** @param {Entry} entry */
function memberAction({ card, viewer, sent }) {
  if (card.id === viewer.id) return tag("You", "good");
  if (sent.some((offer) => offer.to.id === card.id)) return tag("Asked");
  const isPossible =
    rulebook().party.formed_by_players &&
    !viewer.retired &&
    !viewer.pending &&
    !card.party &&
    [card, viewer].every(mayJoinParty);
  const invite = () => inviteToParty(card, viewer.party, sent.at(-1)?.party_name);
  return isPossible && button("Invite", invite, { about: card.name });
}
