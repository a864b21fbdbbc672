import { api } from "../api/client.js";
import { icon } from "../art/icons.js";
import { seal } from "../art/seal.js";
import { count } from "../game/words.js";
import { coins } from "../parts/coins.js";
import { h } from "../ui/dom.js";
import { filterBar, selectFilter } from "../ui/filters.js";
import { link, pageHead, rows, tag } from "../ui/layout.js";
import { paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";

/** @import { Standing } from "../api/types.js" */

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
      : [hunter.name, " ", hunter.id === hunterId && tag("You", "good")];

  const podium = (/** @type {Standing[]} */ best) =>
    h(
      "ol",
      "podium",
      best.map((standing, index) =>
        h(
          "li",
          { "data-key": standing.hunter.id },
          index === 0 && icon("crown"),
          seal(standing.hunter.rank, "large"),
          h("p", "champion", nameOf(standing)),
          h(
            "div",
            "plinth",
            h("span", "place", index + 1),
            coins(standing.earned_coppers),
            count(standing.quests_completed, "quest"),
          ),
        ),
      ),
    );

  const list = paged({
    follows: /^(quest\.completed|hunter\.)/,
    load: (cursor) => api.get("/leaderboard", { query: { by: by.read(), cursor, limit: PER_PAGE } }),
    empty: () => empty("crown", "No names on the wall yet", "Complete a quest to be the first."),
    render(standings, pageIndex) {
      const best =
        pageIndex === 0 ? standings.slice(0, PODIUM).filter((standing) => standing.quests_completed > 0) : [];
      const others = rows(standings.slice(best.length), (standing, index) => ({
        key: standing.hunter.id,
        lead: [h("span", "place", pageIndex * PER_PAGE + best.length + index + 1), seal(standing.hunter.rank, "small")],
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
