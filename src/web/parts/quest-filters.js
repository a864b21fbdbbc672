import { QUEST_TYPES } from "../game/quests.js";
import { rules } from "../game/rules.js";
import { selectField } from "../ui/fields.js";
import { savedFilter, searchFilter, selectFilter } from "../ui/filters.js";
import { empty } from "../ui/states.js";

/** @import { Rank } from "../api/types.js" */

/** @param {{ remembered: boolean }} options Whether it starts from the value in the address. */
export function rankFilter({ remembered } = { remembered: true }) {
  /** @type {[Rank | "", string][]} */
  const ranks = rules().quest_ranks.map(({ rank }) => [rank, `Rank ${rank}`]);
  const value = remembered ? savedFilter("rank") : null;
  return selectField({ name: "rank", label: "Rank", options: [["", "Any rank"], ...ranks], value });
}

export function questFilters() {
  const fields = {
    q: searchFilter("Search by title", "or by target or destination"),
    rank: rankFilter(),
    type: selectFilter("type", "Type", [["", "Any type"], ...QUEST_TYPES]),
  };
  const query = () => ({
    search: fields.q.read().trim() || undefined,
    rank: fields.rank.read() || undefined,
    type: fields.type.read() || undefined,
  });
  return { fields, query, isNarrowed: () => Object.values(query()).some(Boolean) };
}

export function noMatches() {
  return empty("search", "Nothing matches", "Try fewer filters, or another spelling.");
}
