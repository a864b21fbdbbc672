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
/** @import { Live } from "../ui/live.js" */

/**
 * @template T
 * @typedef {object} Search
 * @property {string} label
 * @property {RegExp} follows
 * @property {boolean} [isRanked] Whether it can be narrowed by rank.
 * @property {boolean} [isLazy] It asks for nothing while it is in a closed fold.
 * @property {(query: { cursor?: string, limit: number, search: string, rank?: Rank }) => Promise<Page<T>>} load
 */

/**
 * A short, searchable list for a dialog, however large the guild.
 * @template T
 * @param {Search<T> & { describe: (item: T) => Row }} options
 */
export function picker({ label, follows, isRanked = true, isLazy, load, describe }) {
  const search = textField({ name: "q", label, attributes: { type: "search", maxlength: 120 } });
  const rank = rankFilter({ remembered: false });
  const bar = h("div", "filters", search.element, isRanked && rank.element);
  const element = h("div", "picker", bar);
  /** @type {Live | undefined} */
  let list;

  function start() {
    list = paged({
      follows,
      remembered: false,
      load: (cursor) => load({ cursor, limit: 6, search: search.read().trim(), rank: rank.read() || undefined }),
      empty: () => empty("search", "Nothing to choose from"),
      render: (items) => rows(items, describe),
    });
    element.append(list.element);
  }

  if (!isLazy) start();
  // By then it has been put in its fold.
  else queueMicrotask(() => element.closest("details")?.addEventListener("toggle", start, { once: true }));
  afterTyping(bar, () => list?.reload());
  // Enter in the search box would otherwise submit the form around it.
  search.element.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  return { element, redraw: () => list?.redraw() };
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
