import { h } from "./dom.js";
import { afterTyping, rankFilter } from "./filters.js";
import { textField } from "./form/fields.js";
import { rows } from "./layout.js";
import { paged } from "./paged.js";
import { empty } from "./states.js";

/** @import { Page, Rank } from "../core/api/types.js" */
/** @import { Row } from "./layout.js" */
/** @import { Live } from "./live.js" */

/**
 * @template T
 * @typedef {object} Search
 * @property {string} label
 * @property {RegExp} follows
 * @property {boolean} [hasRankFilter] Whether it can be filtered by rank.
 * @property {boolean} [isLazy] Loads nothing until its collapsible section is opened.
 * @property {(query: { cursor?: string, limit: number, q: string, rank?: Rank }) => Promise<Page<T>>} load
 */

/**
 * A short, searchable list for a dialog, however large the guild.
 * @template T
 * @param {Search<T> & { describe: (item: T) => Row }} options
 */
export function picker({ label, follows, hasRankFilter = true, isLazy, load, describe }) {
  const search = textField({ name: "q", label, attributes: { type: "search", maxlength: 120 } });
  const rank = rankFilter({ remembered: false });
  const bar = h("div", "filters", search.element, hasRankFilter && rank.element);
  const element = h("div", "picker", bar);
  /** @type {Live | undefined} */
  let list;

  function start() {
    list = paged({
      follows,
      remembered: false,
      load: (cursor) => load({ cursor, limit: 6, q: search.read().trim(), rank: rank.read() || undefined }),
      empty: () => empty("search", "Nothing to choose from"),
      render: (items) => rows(items, describe),
    });
    element.append(list.element);
  }

  if (!isLazy) start();
  // Deferred until the caller has put the element in its collapsible section.
  else queueMicrotask(() => element.closest("details")?.addEventListener("toggle", start, { once: true }));
  afterTyping(bar, () => list?.reload());
  return { element, redraw: () => list?.redraw() };
}
