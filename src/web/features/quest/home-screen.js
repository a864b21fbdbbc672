// A hunter's first screen: whatever needs them, and then what they can take. A panel with nothing to show is hidden.

import { api } from "../../core/api/client.js";
import { isOwn, may } from "../../core/auth/current-user.js";
import { powerText, rankTitle, renownText } from "../../core/format/terms.js";
import { capitalised, count, isolated, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { link, pageHead, panelIfFilled, rows } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { countdown } from "../../ui/relative-time.js";
import { approvalsPanel } from "../people/approvals.js";
import { hasOffers, receivedOffersPanel } from "../people/offers.js";
import { charactersToAttendTo } from "../people/own-characters.js";
import { growth } from "../people/profile-panels.js";
import { automaticPanel } from "./automatic.js";
import { submitQuest } from "./lifecycle.js";
import { AFFECTS_QUESTS, STATE_NAMES, unfinishedTasks } from "./quest.js";
import { homeSessions } from "./session/home-panel.js";
import { latestProposals } from "./session/proposals.js";
import { hasSessions } from "./session/sessions.js";
import { recommendedBoard } from "./take.js";

/** @import { Quest } from "../../core/api/types.js" */

const ROWS_PER_PAGE = 5;

/** @param {number} id The hunter. */
export function homeScreen(id) {
  // First, since it takes two round trips.
  const sessions = hasSessions() && homeSessions(id);
  const partyBoard = recommendedBoard("With your party", "party");
  partyBoard.tabIndex = -1;
  function showPartyBoard() {
    partyBoard.scrollIntoView();
    partyBoard.focus({ preventScroll: true });
  }
  return h(
    "div",
    "home",
    pageHead(
      "For you",
      "What needs you, and what is yours for the taking.",
      button("Go to party quests", showPartyBoard, { icon: "party" }),
    ),
    rulebook().renown_for_power && progressPanel(id),
    h(
      "div",
      "home-panels",
      rulebook().characters && charactersToAttendTo(),
      approvalsPanel(),
      hasOffers() && receivedOffersPanel(id),
      may("review") && reviewPanel(),
      heldPanel(id),
      automaticPanel(id),
      sessions,
      latestProposals(),
    ),
    recommendedBoard("Solo", "solo"),
    partyBoard,
  );
}

function reviewPanel() {
  const list = live({
    follows: AFFECTS_QUESTS,
    load: () => api.get("/quests", { query: { state: "submitted", limit: 20 } }),
    render({ items }) {
      const ofOthers = items.filter(({ hunters }) => !hunters.some(({ id }) => isOwn(id)));
      return rows(ofOthers.slice(0, ROWS_PER_PAGE), (quest) => ({
        ...questRow(quest, `#/quests/${quest.id}`),
        detail: isolated(quest.status),
      }));
    },
  });
  return panelIfFilled("Results to review", list.element, link("#/office", "All results"));
}

/** @param {number} id */
function heldPanel(id) {
  const list = paged({
    follows: AFFECTS_QUESTS,
    load: (cursor) => api.get("/hunters/{id}/quests", { path: { id }, query: { cursor, limit: ROWS_PER_PAGE } }),
    empty: () => null,
    render: (quests) => rows(quests, heldRow),
  });
  return panelIfFilled("Your quests", list.element);
}

/** @param {Quest} quest */
function heldRow(quest) {
  const row = questRow(quest, "#/my-quests");
  if (quest.state !== "taken") return { ...row, detail: STATE_NAMES[quest.state] };
  const tasksLeft = unfinishedTasks(quest).length;
  return {
    ...row,
    detail: [
      quest.note ? `Sent back: ${quoted(quest.note)}` : STATE_NAMES.taken,
      quest.tasks.length > 0 && ` · ${quest.tasks.length - tasksLeft} of ${count(quest.tasks.length, "task")} done`,
      quest.due_at && [" · ", countdown(quest.due_at)],
    ],
    end: !tasksLeft && button("Submit", () => submitQuest(quest), { tone: "primary", about: quest.title }),
  };
}

/**
 * @param {Quest} quest
 * @param {string} href
 */
function questRow(quest, href) {
  return { key: quest.id, lead: rankSeal(quest.rank, "small", quest.rank_name), title: link(href, quest.title) };
}

/** @param {number} id */
function progressPanel(id) {
  const { element } = live({
    follows: /^(hunter\.|award\.|quest\.(completed|amended))/,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => [
      h(
        "div",
        "identity",
        rankSeal(hunter.rank),
        h(
          "div",
          {},
          h("h2", {}, capitalised(powerText(hunter.power))),
          h("p", "soft", `${rankTitle(hunter.rank_name)} · ${renownText(hunter.renown)}`),
        ),
      ),
      growth(hunter),
    ],
  });
  return h("section", { class: "panel own-progress", "aria-label": "Your progress" }, element);
}
