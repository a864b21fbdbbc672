// Quests that pay by themselves when their counts are reached.

import { api } from "../../core/api/client.js";
import { bundleText } from "../../core/format/bundles.js";
import { startTimeText } from "../../core/format/time.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { link, panelIfFilled, rows, tag } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { toast } from "../../ui/toast.js";
import { COMPLETION_CODES, ineligibleNote, reasonsText } from "./eligibility.js";
import { ifQuestUnchanged, questTerms } from "./if-unchanged.js";
import { settlementText } from "./lifecycle.js";
import { REPEAT_NAMES, streakText } from "./quest.js";
import { taskList } from "./tasks.js";

/** @import { Quest, Verdict } from "../../core/api/types.js" */

const ROWS_PER_PAGE = 5;

/**
 * @param {Quest} quest
 * @param {number} [actAs]
 */
export function claimButton(quest, actAs) {
  async function claim() {
    const call = { path: { id: quest.id }, body: {}, actAs };
    toast(settlementText(await ifQuestUnchanged(quest, (etag) => api.post("/quests/{id}/claim", { ...call, etag }))));
  }
  return button("Claim", claim, { tone: "primary", about: quest.title, terms: questTerms(quest) });
}

/**
 * Whether it is full and unpaid, as an achievement is that was posted after the counting.
 * @param {Quest} quest
 */
function isDue({ mine }) {
  return mine?.state === "open" && mine.tasks.every(({ done, count }) => done >= count);
}

/**
 * What an automatic quest's card has in place of the buttons that take a quest.
 * @param {Quest} quest
 * @param {Verdict} verdict
 */
export function automaticFooter(quest, { reasons }) {
  if (isDue(quest)) return claimButton(quest);
  if (quest.mine?.state === "open") return h("p", "soft", "It pays by itself when every count is reached.");
  const obstacles = reasons.filter(({ code }) => COMPLETION_CODES.includes(code));
  return obstacles.length > 0 && ineligibleNote(h("p", {}, reasonsText(obstacles)));
}

/**
 * A hunter's progress in each automatic quest. Hidden in a guild that has none.
 * @param {number} id
 * @param {boolean} [asOfficer]
 */
export function automaticPanel(id, asOfficer = false) {
  const list = paged({
    follows: /^(quest|counter|hunter)\./,
    load: (cursor) =>
      api.get("/hunters/{id}/quests", { path: { id }, query: { cursor, state: "automatic", limit: ROWS_PER_PAGE } }),
    empty: () => null,
    render: (quests) => rows(quests, (quest) => automaticRow(quest, asOfficer)),
  });
  return panelIfFilled("Goals", list.element);
}

/**
 * @param {Quest} quest
 * @param {boolean} asOfficer
 */
function automaticRow(quest, asOfficer) {
  const { mine, repeat } = quest;
  const terms = [
    repeat && REPEAT_NAMES[repeat],
    bundleText({ amount_coppers: quest.reward_coppers, renown: quest.renown, loot: quest.loot }),
    repeat && mine?.streak && streakText(mine.streak, repeat),
    mine?.available_at && `again from ${startTimeText(mine.available_at)}`,
  ];
  return {
    key: quest.id,
    lead: rankSeal(quest.rank, "small", quest.rank_name),
    title: [
      link(`#/quests/${quest.id}`, quest.title),
      " ",
      mine?.state === "done" && tag("Done", "good"),
      mine?.state === "locked" && tag("Locked"),
    ],
    detail: [terms.filter(Boolean).join(" · "), mine?.state !== "done" && taskList(quest)],
    end: !asOfficer && isDue(quest) && claimButton(quest),
  };
}
