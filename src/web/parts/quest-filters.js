import { questTypes } from "../game/quests.js";
import { ranks } from "../game/rulebook.js";
import { rankTitle } from "../game/terms.js";
import { optionsOf } from "../game/words.js";
import { selectField } from "../ui/fields.js";
import { savedFilter, searchFilter, selectFilter } from "../ui/filters.js";
import { empty } from "../ui/states.js";

/** @import { Rank } from "../api/types.js" */

/** @param {{ remembered: boolean }} options Whether it starts from the value in the address. */
export function rankFilter({ remembered } = { remembered: true }) {
  const options = ranks()
    .map(({ key, name }) => /** @type {[Rank, string]} */ ([key, rankTitle(name)]))
    .reverse();
  const value = remembered ? savedFilter("rank") : null;
  return selectField({ name: "rank", label: "Rank", options: [["", "Any rank"], ...options], value });
}

export function questFilters() {
  const fields = {
    q: searchFilter("Search by title", questTypes().includes("escort") ? "or by target or destination" : "or by goal"),
    rank: rankFilter(),
    type: selectFilter("type", "Type", [["", "Any type"], ...optionsOf(questTypes())]),
  };
  fields.type.element.hidden = questTypes().length === 1;
  const query = () => ({
    search: fields.q.read().trim() || undefined,
    rank: fields.rank.read() || undefined,
    type: (!fields.type.element.hidden && fields.type.read()) || undefined,
  });
  return { fields, query, isNarrowed: () => Object.values(query()).some(Boolean) };
}

export function noMatches() {
  return empty("search", "Nothing matches", "Try fewer filters, or another spelling.");
}
