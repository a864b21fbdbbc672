import { allPages, api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { renownText, renownWord } from "../../core/format/terms.js";
import { capitalised, count, isolated, numberText } from "../../core/format/text.js";
import { spanText } from "../../core/format/time.js";
import { countsRenown, rulebook } from "../../core/rulebook.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { filterBar, savedFilter, selectFilter } from "../../ui/filters.js";
import { icon } from "../../ui/icons.js";
import { link, pageHead, rows, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { empty } from "../../ui/states.js";
import { AFFECTS_COUNTERS } from "./counters.js";
import { AFFECTS_MONEY } from "./purse.js";

/** @import { Standing } from "../../core/api/types.js" */

/** @typedef {"earnings" | "quests" | "renown" | "money" | "counter"} Order */

const PER_PAGE = 20;
const AROUND = 9;
const PODIUM = 3;

// What a counter's key follows, in the choice of an order.
const COUNTER = "counter:";

const PERIODS = /** @type {const} */ ([
  ["", "All time", {}],
  ["today", "Today", { period: "day" }],
  ["yesterday", "Yesterday", { period: "day", ago: 1 }],
  ["week", "This week", { period: "week" }],
  ["last-week", "Last week", { period: "week", ago: 1 }],
  ["month", "This month", { period: "month" }],
  ["last-month", "Last month", { period: "month", ago: 1 }],
]);

/** @type {Record<Order, (entry: Standing) => number>} */
const SCORES = {
  earnings: (entry) => entry.earned_coppers,
  quests: (entry) => entry.quests_completed,
  renown: (entry) => entry.renown,
  money: (entry) => entry.money_coppers ?? 0,
  counter: (entry) => entry.total ?? 0,
};

/** @param {number | null} hunterId Null for the Guild Master. */
export function leaderboardScreen(hunterId) {
  /** @type {[string, string][]} */
  const orders = [
    ["earnings", "Earnings"],
    ["quests", "Quests completed"],
  ];
  if (countsRenown()) orders.push(["renown", capitalised(renownWord())]);
  if (may("read")) orders.push(["money", "Money held"]);
  const saved = savedFilter("by");
  if (saved?.startsWith(COUNTER)) orders.push([saved, saved.slice(COUNTER.length)]);
  const by = selectFilter("by", "Ranked by", orders);
  const period = selectFilter(
    "period",
    "Period",
    PERIODS.map(([value, label]) => [value, label]),
  );
  const show = selectFilter("show", "Show", [
    ["", "From the top"],
    ["me", "Around me"],
  ]);
  const isAroundMe = () => hunterId !== null && show.read() === "me";

  const list = paged({
    follows: new RegExp(`${AFFECTS_MONEY.source}|${AFFECTS_COUNTERS.source}`),
    async load(cursor) {
      const key = by.read().startsWith(COUNTER) ? by.read().slice(COUNTER.length) : undefined;
      const order = /** @type {Order} */ (key ? "counter" : by.read());
      period.element.hidden = order === "money";
      const span = order !== "money" && PERIODS.find(([value]) => value === period.read())?.[2];
      const board = { by: order, key, ...span };
      const page = isAroundMe()
        ? await pageBeside(board, cursor ?? `around:${hunterId}`)
        : await api.get("/leaderboard", { query: { ...board, cursor, limit: PER_PAGE } });
      const dates = page.from && page.until && spanText(page.from, page.until, rulebook().time_zone);
      return { ...page, dates, items: page.items.map((entry) => ({ ...entry, order, dates })) };
    },
    empty: ({ dates }) =>
      isAroundMe()
        ? empty("crown", "You are not on this list", dates && `You gained nothing in this period: ${dates}.`)
        : empty(
            "crown",
            "No names on the wall yet",
            dates ? `Nobody gained anything in this period: ${dates}.` : "Complete a quest to be the first.",
          ),
    render(entries, pageIndex) {
      const { order = "earnings", dates } = entries[0] ?? {};
      const isTop = pageIndex === 0 && entries[0]?.position === 1 && !isAroundMe();
      const best = isTop ? entries.slice(0, PODIUM).filter((entry) => SCORES[order](entry) > 0) : [];
      const others = rows(entries.slice(best.length), (entry) => ({
        key: entry.hunter.id,
        lead: [
          h("span", "position", SCORES[order](entry) > 0 ? entry.position : "–"),
          rankSeal(entry.hunter.rank, "small"),
        ],
        title: nameOf(entry, hunterId),
        detail: count(entry.quests_completed, "quest"),
        end: scoreOf(entry, order),
      }));
      return [dates && h("p", "soft", dates), best.length > 0 && podium(best, order, hunterId), others];
    },
  });
  return [
    pageHead("Leaderboard", "The names that the bards remember."),
    h(
      "div",
      "panel",
      filterBar({ by, period, ...(hunterId !== null && { show }) }, list.reload),
      list.element,
      counterChoices(by.element),
    ),
  ];
}

/**
 * Adds the guild's counters to a field's options, and shows nothing itself.
 * @param {HTMLElement} field
 */
function counterChoices(field) {
  return live({
    quiet: true,
    follows: AFFECTS_COUNTERS,
    load: () => allPages((query) => api.get("/counters", { query })),
    render(counters) {
      const known = new Set([...field.querySelectorAll("option")].map((option) => option.value));
      const added = counters.filter(({ key }) => !known.has(COUNTER + key));
      field.querySelector("select")?.append(...added.map(({ key }) => h("option", { value: COUNTER + key }, key)));
      return null;
    },
  }).element;
}

/**
 * The rows around, above or below a hunter. The API's own cursors lead only downwards.
 * @param {{ by: Order, key?: string, period?: "day" | "week" | "month", ago?: number }} board
 * @param {string} cursor Such as `above:12`.
 */
async function pageBeside(board, cursor) {
  const [side, id] = cursor.split(":");
  // One row more on each side than a page, which tells whether another page lies there.
  const page = await api.get("/leaderboard", { query: { ...board, around: Number(id), limit: 2 * (AROUND + 1) + 1 } });
  const place = page.items.findIndex(({ hunter }) => hunter.id === Number(id));
  const from = Math.max(0, place + (side === "above" ? -AROUND : side === "below" ? 1 : -(AROUND - 1) / 2));
  const until = side === "above" ? place : from + AROUND;
  const items = page.items.slice(from, until);
  return {
    ...page,
    items,
    previous_cursor: from > 0 ? `above:${items[0]?.hunter.id}` : null,
    next_cursor: until < page.items.length ? `below:${items.at(-1)?.hunter.id}` : null,
  };
}

/**
 * @param {Standing[]} best
 * @param {Order} order
 * @param {number | null} viewer
 */
function podium(best, order, viewer) {
  const step = (/** @type {Standing} */ entry) =>
    h(
      "li",
      { "data-key": entry.hunter.id, "data-place": entry.position },
      entry.position === 1 && icon("crown"),
      rankSeal(entry.hunter.rank, "large"),
      h("p", "podium-name", nameOf(entry, viewer)),
      h(
        "div",
        "podium-step",
        h("span", "position", entry.position),
        scoreOf(entry, order),
        count(entry.quests_completed, "quest"),
      ),
    );
  return h("ol", "podium", best.map(step));
}

/**
 * @param {Standing} standing
 * @param {number | null} viewer
 */
function nameOf({ hunter }, viewer) {
  return viewer === null
    ? link(`#/hunters/${hunter.id}`, hunter.name)
    : [isolated(hunter.name), " ", hunter.id === viewer && tag("You", "good")];
}

/**
 * @param {Standing} entry
 * @param {Order} order
 */
function scoreOf(entry, order) {
  if (order === "counter") return h("strong", { "data-polled": true }, numberText(entry.total ?? 0));
  if (order === "renown") return h("strong", {}, renownText(entry.renown));
  return coins(entry.money_coppers ?? entry.earned_coppers);
}
