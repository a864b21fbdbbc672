import { recommendedBoard } from "../parts/taking.js";
import { button } from "../ui/buttons.js";
import { pageHead } from "../ui/layout.js";

export function recommendationsScreen() {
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
    recommendedBoard("Solo", "solo"),
    partyBoard,
  ];
}
