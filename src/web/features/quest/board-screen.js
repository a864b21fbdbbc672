import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { filterBar, noMatches, selectFilter } from "../../ui/filters.js";
import { pageHead } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { cardWithActions } from "./available-cards.js";
import { board, cardList, CARDS_PER_PAGE } from "./card.js";
import { eligibilityOf } from "./eligibility.js";
import { questFilters } from "./filters.js";
import { AFFECTS_QUESTS } from "./quest.js";

/** @import { Quest } from "../../core/api/types.js" */

export function boardScreen() {
  const filters = questFilters();
  const reach = selectFilter("reach", "Show", [
    ["", "All quests"],
    ["mine", "Within my reach"],
  ]);
  const list = paged({
    follows: AFFECTS_QUESTS,
    async load(cursor) {
      const query = { ...filters.query(), within_reach: reach.read() ? true : undefined };
      const page = await api.get("/quests", {
        query: { ...query, open: true, order: "desc", cursor, limit: CARDS_PER_PAGE },
      });
      return { ...page, items: (await Promise.all(page.items.map(withEligibility))).flat() };
    },
    empty: () =>
      filters.isNarrowed() || reach.read()
        ? noMatches()
        : empty("board", "The board is bare", "New notices appear as soon as they are pinned up."),
    render: (items) => cardList(items.map(cardWithActions)),
  });
  return [
    pageHead("The quest board", "All the work on offer, and what it would take."),
    filterBar({ ...filters.fields, reach }, list.reload),
    board("Open quests", list),
  ];
}

/**
 * Returns an empty list for a quest that left the board after it was listed.
 * @param {Quest} quest
 */
async function withEligibility(quest) {
  const eligibility = await eligibilityOf(quest).catch(nullOn("not_found"));
  const isGone = !eligibility || eligibility.solo.reasons.some((reason) => reason.code === "quest_not_available");
  return isGone ? [] : [{ quest, eligibility }];
}
