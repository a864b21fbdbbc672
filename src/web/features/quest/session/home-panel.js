// The sessions on a hunter's home screen: their own, and the next ones that they can join.

import { api } from "../../../core/api/client.js";
import { hasPassed } from "../../../core/format/window.js";
import { h } from "../../../ui/dom.js";
import { link, panelIfFilled, rows } from "../../../ui/layout.js";
import { live } from "../../../ui/live.js";
import { paged } from "../../../ui/paged.js";
import { signedUpPanel } from "../hunter-quests.js";
import { settleButton } from "../officer-buttons.js";
import { AFFECTS_QUESTS } from "../quest.js";
import { agenda, agendaEntries, datedRow } from "./agenda.js";
import { isHost } from "./sessions.js";

// Each costs a request for its eligibility.
const SESSIONS_SHOWN = 5;

/** @param {number} id The hunter. */
export function homeSessions(id) {
  // These two take two round trips each, so they ask first.
  const signedUp = signedUpPanel(id);
  const open = live({
    follows: AFFECTS_QUESTS,
    async load() {
      const page = await api.get("/quests", {
        query: { sign_up: true, when: "upcoming", within_reach: true, limit: SESSIONS_SHOWN },
      });
      const ofOthers = page.items.filter((quest) => !isHost(quest));
      return { sessions: await agendaEntries(ofOthers, { withOwn: false }), hasMore: Boolean(page.next_cursor) };
    },
    render: ({ sessions, hasMore }) => [
      agenda(sessions),
      hasMore && rows([0], () => ({ key: "more", title: link("#/sessions", "See later sessions") })),
    ],
  });
  return h("div", "home-sessions", hostedPanel(id), signedUp, panelIfFilled("Open sessions", open.element));
}

/** @param {number} id */
function hostedPanel(id) {
  const list = paged({
    follows: /^quest\./,
    load: (cursor) => api.get("/quests", { query: { sign_up: true, host_id: id, cursor, limit: SESSIONS_SHOWN } }),
    empty: () => null,
    render: (quests) =>
      rows(quests, (quest) => ({
        ...datedRow(quest),
        end: hasPassed(quest.starts_at) && settleButton(quest, quest.title),
      })),
  });
  return panelIfFilled("You host", list.element);
}
