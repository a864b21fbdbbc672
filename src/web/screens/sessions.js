import { api } from "../api/client.js";
import { nullOn } from "../api/problem.js";
import { may } from "../api/rights.js";
import { seal } from "../art/seal.js";
import { planSession } from "../dialogs/quest.js";
import { progressButton } from "../dialogs/progress.js";
import { settleButton } from "../dialogs/settle.js";
import { bundleText } from "../game/bundles.js";
import { STATE_NAMES } from "../game/quests.js";
import { appointmentText, zoneName } from "../game/time.js";
import { listed } from "../game/words.js";
import { excerpt } from "../parts/excerpt.js";
import { board, noticeList, NOTICES_PER_PAGE } from "../parts/notice.js";
import { sessionNotice, withSignUps } from "../parts/open-notices.js";
import { AFFECTS_TAKING } from "../parts/taking.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { link, pageHead, panel, panelIfFilled, rows } from "../ui/layout.js";
import { paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";

/** @import { Quest } from "../api/types.js" */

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
    follows: AFFECTS_TAKING,
    async load(cursor) {
      const page = await api.get("/quests", { query: { sign_up: true, cursor, limit: NOTICES_PER_PAGE } });
      const sessions = await Promise.all(page.items.map((quest) => withSignUps(quest).catch(nullOn("not_found"))));
      return { ...page, items: sessions.filter((session) => session !== null) };
    },
    empty: () => empty("calendar", "No session is planned", "New ones appear here as soon as they are pinned up."),
    render: (sessions) => noticeList(sessions.map(sessionNotice)),
  });
}

/** @param {"taken" | "submitted"} state */
function heldSessions(state) {
  const list = paged({
    follows: AFFECTS_TAKING,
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
    lead: seal(quest.rank, "small", quest.rank_name),
    title: link(`#/quests/${id}`, title),
    detail: [
      h("p", {}, time && `${appointmentText(time)} · `, listed(hunters.map(({ name }) => name))),
      quest.state === "completed" && share && h("p", {}, `Each received ${share}.`),
      quest.result && excerpt(title, quest.result, "quote"),
    ],
  };
}
