import { api } from "../../core/api/client.js";
import { isMaster, may } from "../../core/auth/current-user.js";
import { isolated } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { excerpt } from "../../ui/excerpt.js";
import { filterBar, selectFilter } from "../../ui/filters.js";
import { columns, link, pageHead, panel, rows } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { ago, countdown } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { eventList, noEvents } from "../event/event-list.js";
import { approvalsPanel } from "../people/approvals.js";
import { postQuest } from "../quest/form/quest-form.js";
import { releaseButton } from "../quest/lifecycle.js";
import { AFFECTS_QUESTS } from "../quest/quest.js";
import { reviewButtons } from "../quest/review.js";
import { progressButton } from "../quest/officer-buttons.js";
import { latestProposals } from "../quest/session/proposals.js";
import { activityChart } from "./activity-chart.js";
import { firstSteps } from "./first-steps.js";
import { charactersOffer } from "./rulebook/characters-offer.js";
import { presetOffer } from "./rulebook/presets.js";

/** @import { Quest } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

export function overviewScreen() {
  return [
    pageHead(
      isMaster() ? "The Guild Master’s desk" : "The office",
      "How the guild stands today.",
      may("quests") && button("Post a quest", postQuest, { tone: "primary", icon: "plus" }),
    ),
    may("settings") && presetOffer(),
    may("settings") && charactersOffer(),
    isMaster() && firstSteps(),
    columns(
      [approvalsPanel(), awaitingReview(), latestProposals(), outOnQuests(), activity()],
      recentEvents(),
      "wide-first",
    ),
  ];
}

function awaitingReview() {
  const list = questsIn(
    "submitted",
    empty("check", "Nothing waits for you", "Results that need your approval arrive here."),
    (quest) => ({
      detail: [
        isolated(quest.status),
        " · ",
        coins(quest.reward_coppers),
        quest.result && excerpt(quest.title, quest.result, "quote"),
      ],
      end: reviewButtons(quest),
    }),
  );
  return panel("Waiting for review", list);
}

function outOnQuests() {
  const list = questsIn(
    "taken",
    empty("compass", "Everyone is in the hall", "Quests under way are listed here."),
    (quest) => ({
      detail: [
        isolated(quest.status),
        " · ",
        quest.due_at ? countdown(quest.due_at) : quest.taken_at && ["left ", ago(quest.taken_at)],
      ],
      end: [progressButton(quest, quest.title), releaseButton(quest, quest.title)],
    }),
  );
  return panel("Out on quests", list);
}

/**
 * @param {Quest["state"]} state
 * @param {HTMLElement} whenEmpty
 * @param {(quest: Quest) => { detail: Child, end: Child }} describe
 */
function questsIn(state, whenEmpty, describe) {
  const list = paged({
    follows: AFFECTS_QUESTS,
    load: (cursor) => api.get("/quests", { query: { state, cursor, limit: 6 } }),
    empty: () => whenEmpty.cloneNode(true),
    render: (quests) =>
      rows(quests, (quest) => ({
        key: quest.id,
        lead: rankSeal(quest.rank),
        title: link(`#/quests/${quest.id}`, quest.title),
        ...describe(quest),
      })),
  });
  return list.element;
}

function activity() {
  const days = selectFilter("days", "Period", [
    ["7", "Last 7 days"],
    ["30", "Last 30 days"],
    ["90", "Last 90 days"],
  ]);
  // A guild that has named no zone of its own sees its days by the user's clock.
  const offset = rulebook().time_zone === "UTC" ? -new Date().getTimezoneOffset() : undefined;
  const chart = live({
    follows: /^quest\.(completed|amended|deleted)/,
    load: () =>
      api.get("/guild/activity", {
        query: { days: Number(days.read()), utc_offset_minutes: offset },
        isSlow: true,
      }),
    render: activityChart,
  });
  return panel("Activity", chart.element, filterBar({ days }, chart.reload));
}

function recentEvents() {
  const events = live({
    load: () => api.get("/events", { query: { order: "desc", limit: 10 } }),
    render: ({ items }) => (items.length ? eventList(items) : noEvents()),
  });
  return panel("Recent events", events.element, link("#/chronicle", "All events"));
}
