import { api } from "../api/client.js";
import { seal } from "../art/seal.js";
import { powerText } from "../game/terms.js";
import { isolated } from "../game/words.js";
import { h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { afterTyping } from "../ui/filters.js";
import { rows } from "../ui/layout.js";
import { paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";
import { rankFilter } from "./quest-filters.js";

/** @import { Hunter, Page, Rank } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Row } from "../ui/layout.js" */

/**
 * A short, searchable list for a dialog, however large the guild.
 * @template T
 * @param {object} options
 * @param {string} options.label
 * @param {RegExp} options.follows
 * @param {boolean} [options.isRanked] Whether it can be narrowed by rank.
 * @param {(query: { cursor?: string, limit: number, search: string, rank?: Rank }) => Promise<Page<T>>} options.load
 * @param {(item: T) => Row} options.describe
 */
export function picker({ label, follows, isRanked = true, load, describe }) {
  const search = textField({ name: "q", label, attributes: { type: "search", maxlength: 120 } });
  const rank = rankFilter({ remembered: false });
  const list = paged({
    follows,
    remembered: false,
    load: (cursor) => load({ cursor, limit: 6, search: search.read().trim(), rank: rank.read() || undefined }),
    empty: () => empty("search", "Nothing to choose from"),
    render: (items) => rows(items, describe),
  });
  const bar = h("div", "filters", search.element, isRanked && rank.element);
  afterTyping(bar, list.reload);
  // Enter in the search box would otherwise submit the form around it.
  search.element.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  return { element: h("div", "picker", bar, list.element), redraw: list.redraw };
}

/** @param {{ freeOnly?: boolean, action: (hunter: Hunter) => Child }} options */
export function hunterPicker({ freeOnly, action }) {
  return picker({
    label: freeOnly ? "Find a hunter in no party" : "Find a hunter",
    follows: /^(hunter|party)\./,
    load: (query) => api.get("/hunters", { query: { ...query, in_party: freeOnly ? false : undefined } }),
    describe: (hunter) => hunterRow(hunter, action(hunter), freeOnly ? undefined : hunter.party?.name),
  });
}

/**
 * @param {Hunter} hunter
 * @param {Child} end
 * @param {string} [partyName]
 * @returns {Row}
 */
export function hunterRow({ id, rank, name, username, power }, end, partyName) {
  const detail = [`${isolated(username)} · ${powerText(power)}`, partyName && ` · ${isolated(partyName)}`];
  return { key: id, lead: seal(rank, "small"), title: name, detail, end };
}
