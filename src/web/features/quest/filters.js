import { optionsOf } from "../../core/format/text.js";
import { rankFilter, searchFilter, selectFilter } from "../../ui/filters.js";
import { questTypes } from "./quest.js";

export function questFilters() {
  const fields = {
    q: searchFilter("Search by title", questTypes().includes("escort") ? "or by target or destination" : "or by goal"),
    rank: rankFilter(),
    type: selectFilter("type", "Type", [["", "Any type"], ...optionsOf(questTypes())]),
  };
  fields.type.element.hidden = questTypes().length === 1;
  const query = () => ({
    q: fields.q.read().trim() || undefined,
    rank: fields.rank.read() || undefined,
    type: (!fields.type.element.hidden && fields.type.read()) || undefined,
  });
  return { fields, query, isNarrowed: () => Object.values(query()).some(Boolean) };
}
