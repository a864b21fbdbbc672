import { api } from "../../core/api/client.js";
import { powerText, rankTitle, renownText } from "../../core/format/terms.js";
import { capitalised } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { pageHead } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { growth } from "../people/profile-panels.js";
import { recommendedBoard } from "./take.js";

/** @param {number} id The hunter. */
export function recommendationsScreen(id) {
  const partyBoard = recommendedBoard("With your party", "party");
  partyBoard.tabIndex = -1;
  function showPartyBoard() {
    partyBoard.scrollIntoView();
    partyBoard.focus({ preventScroll: true });
  }
  return [
    pageHead(
      "Recommended for you",
      "Every notice here is yours for the taking, the best paid first.",
      button("Go to party quests", showPartyBoard, { icon: "party" }),
    ),
    rulebook().renown_for_power && progressPanel(id),
    recommendedBoard("Solo", "solo"),
    partyBoard,
  ];
}

/** @param {number} id */
function progressPanel(id) {
  const { element } = live({
    follows: /^(hunter\.|award\.|quest\.completed)/,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => [
      h(
        "div",
        "identity",
        rankSeal(hunter.rank),
        h(
          "div",
          {},
          h("h2", {}, capitalised(powerText(hunter.power))),
          h("p", "soft", `${rankTitle(hunter.rank_name)} · ${renownText(hunter.renown)}`),
        ),
      ),
      growth(hunter),
    ],
  });
  return h("section", { class: "panel own-progress", "aria-label": "Your progress" }, element);
}
