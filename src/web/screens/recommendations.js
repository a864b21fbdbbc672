import { recommendedBoard } from "../parts/taking.js";
import { pageHead } from "../ui/layout.js";

export function recommendationsScreen() {
  return [
    pageHead("Recommended for you", "Every notice here is yours for the taking, the best paid first."),
    recommendedBoard("Solo", "solo"),
    recommendedBoard("With your party", "party"),
  ];
}
