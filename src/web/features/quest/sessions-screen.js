import { api } from "../../core/api/client.js";
import { signedInPlayer } from "../../core/auth/character.js";
import { may, ownHunter } from "../../core/auth/current-user.js";
import { listed } from "../../core/format/text.js";
import { startTimeText, zoneName } from "../../core/format/time.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { excerpt } from "../../ui/excerpt.js";
import { link, pageHead, panel, panelIfFilled, rows } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { empty } from "../../ui/states.js";
import { progressButton, settleButton } from "./officer-buttons.js";
import { AFFECTS_QUESTS, STATE_NAMES } from "./quest.js";
import { agenda, agendaEntries, datedRow } from "./session/agenda.js";
import { openCalendarLink } from "./session/calendar.js";
import { showLongestWaits } from "./session/last-played.js";
import { proposalsPanel } from "./session/proposals.js";
import { correctButton, settlementLines, settlementOf } from "./settlement.js";

/** @import { Quest, Settlement } from "../../core/api/types.js" */

const AGENDA_PAGE = 15;

const planSession = lazyAction(() => import("./form/quest-form.js"), "planSession");

export function sessionsScreen() {
  return [
    pageHead(
      "Sessions",
      `Times are your own (${zoneName()}).`,
      may("quests") && button("Plan a session", planSession, { tone: "primary", icon: "plus" }),
      button("My calendar", openCalendarLink, { icon: "calendar" }),
    ),
    unsettled(),
    panel("Coming up", coming().element, button("Longest waits", showLongestWaits)),
    proposalsPanel(),
    heldSessions("taken"),
    heldSessions("submitted"),
    cancelled(),
    panel("Past sessions", past().element),
  ];
}

function coming() {
  return paged({
    follows: AFFECTS_QUESTS,
    async load(cursor) {
      const page = await api.get("/quests", { query: { sign_up: true, when: "upcoming", cursor, limit: AGENDA_PAGE } });
      return { ...page, items: await agendaEntries(page.items) };
    },
    empty: () => empty("calendar", "No session is planned", "New ones appear here as soon as they are pinned up."),
    render: (entries) => agenda(entries),
  });
}

/** Sessions whose start has passed: all of them for a reviewer, and otherwise those that the user hosts. */
function unsettled() {
  const host = may("review") ? undefined : (signedInPlayer() ?? undefined);
  const hosts = [...new Set([host, host && (ownHunter() ?? host)])];
  const list = live({
    follows: /^quest\./,
    load: () =>
      Promise.all(
        hosts.map((id) =>
          api.get("/quests", { query: { sign_up: true, when: "past", host_id: id, limit: AGENDA_PAGE } }),
        ),
      ),
    render: (pages) =>
      rows(
        pages.flatMap(({ items }) => items),
        (quest) => ({ ...datedRow(quest), end: settleButton(quest, quest.title) }),
      ),
  });
  return panelIfFilled("To settle", list.element);
}

function cancelled() {
  const list = paged({
    follows: /^quest\.(cancelled|updated|deleted)/,
    load: (cursor) =>
      api.get("/quests", { query: { sign_up: true, state: "cancelled", order: "desc", cursor, limit: 3 } }),
    empty: () => null,
    render: (quests) =>
      rows(quests, (quest) => ({
        ...datedRow(quest),
        detail: [
          quest.starts_at && startTimeText(quest.starts_at),
          quest.note && excerpt(quest.title, quest.note, "quote"),
        ],
      })),
  });
  return panelIfFilled("Cancelled", list.element);
}

/** @param {"taken" | "submitted"} state */
function heldSessions(state) {
  const list = paged({
    follows: AFFECTS_QUESTS,
    load: (cursor) => api.get("/quests", { query: { sign_up: true, state, cursor, limit: 10 } }),
    empty: () => null,
    render: (quests) =>
      rows(quests, (quest) => ({
        ...sessionRow(quest),
        end: [progressButton(quest, quest.title), settleButton(quest, quest.title)],
      })),
  });
  return panelIfFilled(STATE_NAMES[state], list.element);
}

function past() {
  return paged({
    follows: /^quest\.(completed|amended|updated|deleted)/,
    async load(cursor) {
      const page = await api.get("/quests", {
        query: { sign_up: true, state: "completed", order: "desc", cursor, limit: 10 },
      });
      const settlements = await Promise.all(page.items.map(settlementOf));
      return { ...page, items: settlements.filter((settlement) => settlement !== null) };
    },
    empty: () => empty("flag", "None has been played yet", "Each session’s recap is kept here."),
    render: (settlements) =>
      rows(settlements, (paid) => ({
        ...sessionRow(paid.quest, paid),
        end: correctButton(paid.quest, paid.quest.title),
      })),
  });
}

/**
 * @param {Quest} quest
 * @param {Settlement} [settlement]
 */
function sessionRow(quest, settlement) {
  const { id, title, hunters } = quest;
  const time = quest.starts_at ?? quest.taken_at;
  return {
    key: id,
    lead: rankSeal(quest.rank, "small", quest.rank_name),
    title: link(`#/quests/${id}`, title),
    detail: [
      h("p", {}, time && `${startTimeText(time)} · `, listed(hunters.map(({ name }) => name))),
      settlement && settlementLines(settlement),
      quest.result && excerpt(title, quest.result, "quote"),
    ],
  };
}
