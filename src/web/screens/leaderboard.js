import { api } from "../api/client.js";
import { icon } from "../art/icons.js";
import { seal } from "../art/seal.js";
import { count, isolated } from "../game/words.js";
import { coins } from "../parts/coins.js";
import { h } from "../ui/dom.js";
import { filterBar, selectFilter } from "../ui/filters.js";
import { link, pageHead, rows, tag } from "../ui/layout.js";
import { paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";

/** @import { Standing } from "../api/types.js" */
/** @typedef {Standing & { place: number }} Placed */

const PER_PAGE = 20;
const PODIUM = 3;

/** @param {number | null} hunterId Null for the Guild Master. */
export function leaderboardScreen(hunterId) {
  const by = selectFilter("by", "Ranked by", [
    ["earnings", "Earnings"],
    ["quests", "Quests completed"],
  ]);
  const nameOf = (/** @type {Standing} */ { hunter }) =>
    hunterId === null
      ? link(`#/hunters/${hunter.id}`, hunter.name)
      : [isolated(hunter.name), " ", hunter.id === hunterId && tag("You", "good")];

  const podium = (/** @type {Placed[]} */ best) =>
    h(
      "ol",
      "podium",
      best.map((standing) =>
        h(
          "li",
          { "data-key": standing.hunter.id, "data-place": standing.place },
          standing.place === 1 && icon("crown"),
          seal(standing.hunter.rank, "large"),
          h("p", "champion", nameOf(standing)),
          h(
            "div",
            "plinth",
            h("span", "place", standing.place),
            coins(standing.earned_coppers),
            count(standing.quests_completed, "quest"),
          ),
        ),
      ),
    );

  const list = paged({
    follows: /^(quest\.completed|hunter\.)/,
    load: (_, trail) => placedPage(by.read(), trail),
    empty: () => empty("crown", "No names on the wall yet", "Complete a quest to be the first."),
    render(standings, pageIndex) {
      const best =
        pageIndex === 0 ? standings.slice(0, PODIUM).filter((standing) => standing.quests_completed > 0) : [];
      const others = rows(standings.slice(best.length), (standing) => ({
        key: standing.hunter.id,
        lead: [h("span", "place", standing.place), seal(standing.hunter.rank, "small")],
        title: nameOf(standing),
        detail: count(standing.quests_completed, "quest"),
        end: coins(standing.earned_coppers),
      }));
      return [best.length > 0 && podium(best), others];
    },
  });
  return [
    pageHead("Leaderboard", "The names that the bards remember.", filterBar({ by }, list.reload)),
    h("div", "panel", list.element),
  ];
}

/**
 * Equal scores share a place (1, 1, 3). A tie that opens a page may have begun on an earlier one.
 * @param {"earnings" | "quests"} by
 * @param {string[]} trail The cursors of the pages after the first, up to this one.
 */
async function placedPage(by, trail) {
  const scoreOf = (/** @type {Standing} */ standing) =>
    by === "quests" ? standing.quests_completed : standing.earned_coppers;
  const load = (/** @type {number} */ index) =>
    api.get("/leaderboard", { query: { by, cursor: trail[index - 1], limit: PER_PAGE } });

  const page = await load(trail.length);
  const scores = page.items.map(scoreOf);
  const best = scores[0];
  let earliest = trail.length;
  while (earliest > 0 && best !== undefined && scores[0] === best)
    scores.unshift(...(await load(--earliest)).items.map(scoreOf));

  const placeOf = (/** @type {Standing} */ standing) => earliest * PER_PAGE + scores.indexOf(scoreOf(standing)) + 1;
  return { ...page, items: page.items.map((standing) => ({ ...standing, place: placeOf(standing) })) };
}
