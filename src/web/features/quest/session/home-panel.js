// The sessions on a hunter's home screen: their own, and the next ones that they can join.

import { api } from "../../../core/api/client.js";
import { nullOn } from "../../../core/api/problem.js";
import { startTimeText } from "../../../core/format/time.js";
import { h } from "../../../ui/dom.js";
import { link, panelIfFilled, rows } from "../../../ui/layout.js";
import { live } from "../../../ui/live.js";
import { rankSeal } from "../../../ui/rank-seal.js";
import { eligibilityOf } from "../available-cards.js";
import { signedUpPanel } from "../hunter-quests.js";
import { AFFECTS_ELIGIBILITY } from "../take.js";
import { seatsText } from "./sessions.js";
import { isSignedUp, joinButton } from "./sign-ups.js";

/** @import { Quest, Verdict } from "../../../core/api/types.js" */

// Each costs a request for its eligibility.
const SESSIONS_SHOWN = 5;

/** @param {number} id The hunter. */
export function homeSessions(id) {
  const open = live({
    follows: AFFECTS_ELIGIBILITY,
    async load() {
      const page = await api.get("/quests", { query: { sign_up: true, within_reach: true, limit: SESSIONS_SHOWN } });
      const sessions = await Promise.all(page.items.map(withVerdict));
      return { sessions: sessions.flat(), hasMore: Boolean(page.next_cursor) };
    },
    render: ({ sessions, hasMore }) => [
      rows(sessions, sessionRow),
      hasMore && rows([0], () => ({ key: "more", title: link("#/sessions", "See later sessions") })),
    ],
  });
  return h("div", "home-sessions", signedUpPanel(id, false), panelIfFilled("Open sessions", open.element));
}

/**
 * Returns an empty list for a session that has gone, or that the hunter has already joined.
 * @param {Quest} quest
 */
async function withVerdict(quest) {
  const verdict = (await eligibilityOf(quest).catch(nullOn("not_found")))?.sign_up;
  return verdict && !isSignedUp(verdict) ? [{ quest, verdict }] : [];
}

/** @param {{ quest: Quest, verdict: Verdict }} session */
function sessionRow({ quest, verdict }) {
  const action = joinButton(quest, verdict);
  return {
    key: quest.id,
    lead: rankSeal(quest.rank, "small", quest.rank_name),
    title: link(`#/quests/${quest.id}`, quest.title),
    detail: [
      quest.starts_at && `${startTimeText(quest.starts_at)} · `,
      `Seats: ${seatsText(quest.seats ?? 0, quest.signed_up)}`,
      !verdict.eligible && action,
    ],
    end: verdict.eligible && action,
  };
}
