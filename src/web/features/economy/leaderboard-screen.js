import { api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { renownText, renownWord } from "../../core/format/terms.js";
import { capitalised, count, isolated } from "../../core/format/text.js";
import { spanText } from "../../core/format/time.js";
import { countsRenown, rulebook } from "../../core/rulebook.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { filterBar, selectFilter } from "../../ui/filters.js";
import { icon } from "../../ui/icons.js";
import { link, pageHead, rows, tag } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { seal } from "../../ui/rank-seal.js";
import { empty } from "../../ui/states.js";
import { AFFECTS_MONEY } from "./purse.js";

/** @import { Standing } from "../../core/api/types.js" */

/** @typedef {"earnings" | "quests" | "renown" | "money"} Order */

const PER_PAGE = 20;
const AROUND = 9;
const PODIUM = 3;

const PERIODS = /** @type {const} */ ([
  ["", "All time", {}],
  ["today", "Today", { period: "day" }],
  ["yesterday", "Yesterday", { period: "day", ago: 1 }],
  ["week", "This week", { period: "week" }],
  ["last-week", "Last week", { period: "week", ago: 1 }],
  ["month", "This month", { period: "month" }],
  ["last-month", "Last month", { period: "month", ago: 1 }],
]);

/** @type {Record<Order, (standing: Standing) => number>} */
const SCORES = {
  earnings: (standing) => standing.earned_coppers,
  quests: (standing) => standing.quests_completed,
  renown: (standing) => standing.renown,
  money: (standing) => standing.money_coppers ?? 0,
};

/** @param {number | null} hunterId Null for the Guild Master. */
export function leaderboardScreen(hunterId) {
  /** @type {[Order, string][]} */
  const orders = [
    ["earnings", "Earnings"],
    ["quests", "Quests completed"],
  ];
  if (countsRenown()) orders.push(["renown", capitalised(renownWord())]);
  if (may("read")) orders.push(["money", "Money held"]);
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
    follows: AFFECTS_MONEY,
    async load(cursor) {
      const order = by.read();
      period.element.hidden = order === "money";
      const span = order !== "money" && PERIODS.find(([value]) => value === period.read())?.[2];
      const place = isAroundMe() ? { around: cursor ? undefined : "me", limit: AROUND } : { limit: PER_PAGE };
      const page = await api.get("/leaderboard", { query: { by: order, ...span, ...place, cursor } });
      const dates = page.from && page.until && spanText(page.from, page.until, rulebook().time_zone);
      return { ...page, dates, items: page.items.map((standing) => ({ ...standing, order, dates })) };
    },
    empty: ({ dates }) =>
      isAroundMe()
        ? empty("crown", "You are not on this list", dates && `You gained nothing in this period: ${dates}.`)
        : empty(
            "crown",
            "No names on the wall yet",
            dates ? `Nobody gained anything in this period: ${dates}.` : "Complete a quest to be the first.",
          ),
    render(standings, pageIndex) {
      const { order = "earnings", dates } = standings[0] ?? {};
      const isTop = pageIndex === 0 && standings[0]?.position === 1 && !isAroundMe();
      const best = isTop ? standings.slice(0, PODIUM).filter((standing) => SCORES[order](standing) > 0) : [];
      const others = rows(standings.slice(best.length), (standing) => ({
        key: standing.hunter.id,
        lead: [h("span", "place", standing.position), seal(standing.hunter.rank, "small")],
        title: nameOf(standing, hunterId),
        detail: count(standing.quests_completed, "quest"),
        end: wealthOf(standing, order),
      }));
      return [dates && h("p", "soft", dates), best.length > 0 && podium(best, order, hunterId), others];
    },
  });
  return [
    pageHead("Leaderboard", "The names that the bards remember."),
    h("div", "panel", filterBar({ by, period, ...(hunterId !== null && { show }) }, list.reload), list.element),
  ];
}

/**
 * @param {Standing[]} best
 * @param {Order} order
 * @param {number | null} reader
 */
function podium(best, order, reader) {
  const step = (/** @type {Standing} */ standing) =>
    h(
      "li",
      { "data-key": standing.hunter.id, "data-place": standing.position },
      standing.position === 1 && icon("crown"),
      seal(standing.hunter.rank, "large"),
      h("p", "champion", nameOf(standing, reader)),
      h(
        "div",
        "plinth",
        h("span", "place", standing.position),
        wealthOf(standing, order),
        count(standing.quests_completed, "quest"),
      ),
    );
  return h("ol", "podium", best.map(step));
}

/**
 * @param {Standing} standing
 * @param {number | null} reader
 */
function nameOf({ hunter }, reader) {
  return reader === null
    ? link(`#/hunters/${hunter.id}`, hunter.name)
    : [isolated(hunter.name), " ", hunter.id === reader && tag("You", "good")];
}

/**
 * @param {Standing} standing
 * @param {Order} order
 */
function wealthOf(standing, order) {
  if (order === "renown") return h("strong", {}, renownText(standing.renown));
  return coins(standing.money_coppers ?? standing.earned_coppers);
}
