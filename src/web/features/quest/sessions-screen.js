import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { may } from "../../core/auth/current-user.js";
import { bundleText } from "../../core/format/bundles.js";
import { listed } from "../../core/format/text.js";
import { startTimeText, zoneName } from "../../core/format/time.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { excerpt } from "../../ui/excerpt.js";
import { link, pageHead, panel, panelIfFilled, rows } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { empty } from "../../ui/states.js";
import { sessionCard, withSignUps } from "./available-cards.js";
import { board, cardList, CARDS_PER_PAGE } from "./card.js";
import { progressButton } from "./progress-dialog.js";
import { STATE_NAMES } from "./quest.js";
import { settleButton } from "./settle-dialog.js";
import { AFFECTS_ELIGIBILITY } from "./take.js";

/** @import { Quest } from "../../core/api/types.js" */

const planSession = lazyAction(() => import("./form/quest-form.js"), "planSession");

export function sessionsScreen() {
  return [
    pageHead(
      "Sessions",
      `Whoever signs up goes. Times are your own (${zoneName()}).`,
      may("quests") && button("Plan a session", planSession, { tone: "primary", icon: "plus" }),
    ),
    board("Coming up", coming()),
    heldSessions("taken"),
    heldSessions("submitted"),
    panel("Past sessions", past().element),
  ];
}

function coming() {
  return paged({
    follows: AFFECTS_ELIGIBILITY,
    async load(cursor) {
      const page = await api.get("/quests", { query: { sign_up: true, cursor, limit: CARDS_PER_PAGE } });
      const sessions = await Promise.all(page.items.map((quest) => withSignUps(quest).catch(nullOn("not_found"))));
      return { ...page, items: sessions.filter((session) => session !== null) };
    },
    empty: () => empty("calendar", "No session is planned", "New ones appear here as soon as they are pinned up."),
    render: (sessions) => cardList(sessions.map(sessionCard)),
  });
}

/** @param {"taken" | "submitted"} state */
function heldSessions(state) {
  const list = paged({
    follows: AFFECTS_ELIGIBILITY,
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
    follows: /^quest\.(completed|updated|deleted)/,
    load: (cursor) =>
      api.get("/quests", { query: { sign_up: true, state: "completed", order: "desc", cursor, limit: 10 } }),
    empty: () => empty("flag", "None has been played yet", "Each session’s recap is kept here."),
    render: (quests) => rows(quests, sessionRow),
  });
}

/** @param {Quest} quest */
function sessionRow(quest) {
  const { id, title, hunters, renown, loot } = quest;
  const time = quest.starts_at ?? quest.taken_at;
  const share = bundleText({ amount_coppers: Math.floor(quest.reward_coppers / hunters.length), renown, loot });
  return {
    key: id,
    lead: rankSeal(quest.rank, "small", quest.rank_name),
    title: link(`#/quests/${id}`, title),
    detail: [
      h("p", {}, time && `${startTimeText(time)} · `, listed(hunters.map(({ name }) => name))),
      quest.state === "completed" && share && h("p", {}, `Each received ${share}.`),
      quest.result && excerpt(title, quest.result, "quote"),
    ],
  };
}
