import { isRankLetter, rankName, rankTitle } from "../core/format/terms.js";
import { capitalised } from "../core/format/text.js";
import { ranks } from "../core/rulebook.js";
import { h, svg } from "./dom.js";

const WAX =
  "M24 2c3-1 5 2 8 2s6 1 7 4 4 4 5 7-.5 5 1 8-1 6-1.5 9-3 4-4.5 7-5 3-7.5 5-5.5.5-8 1.5-5-1.5-8-2-4-3.5-6.5-5S7 33 5 31s-1-5-2-8 2-5 2-8 3-4.5 5-7 5-2.5 7-4.5S21 3 24 2z";

// One for each of the twelve ranks that a guild can have. Fewer are spread evenly, from green to red.
const WAXES = "#3b7436 #5f7020 #1f7562 #1b6f85 #23629f #39499f #4a4f6b #6d3fa3 #92348c #a52c5e #a8511a #b3261e".split(
  " ",
);
const NAMED_WAXES = new Map([
  ["bronze", "#8a4f22"],
  ["silver", "#636e79"],
  ["gold", "#966c08"],
  ["diamond", "#1c7494"],
]);
const LETTER_SIZES = [28, 21, 15];

/**
 * A rank's badge, drawn as a wax seal in the rank's colour.
 * @param {string | null | undefined} rank Its key.
 * @param {"small" | "medium" | "large"} [size]
 * @param {string} [name] For a taken or completed quest, whose rank may no longer be in the rulebook.
 */
export function rankSeal(rank, size = "medium", name = rankName(rank ?? "?")) {
  const rankIndex = ranks().findIndex(({ key }) => key === rank);
  const last = ranks().length - 1;
  const wax =
    NAMED_WAXES.get(name.toLowerCase()) ?? WAXES[Math.round((rankIndex * (WAXES.length - 1)) / Math.max(1, last))];
  const mark = lettersOf(name, rankIndex);
  const letterSize = LETTER_SIZES[[...mark].length - 1] ?? 0;
  const title = rank ? rankTitle(name) : "No rank";
  return h(
    "span",
    {
      class: rankIndex > 0 && rankIndex === last ? `seal ${size} highest` : `seal ${size}`,
      "data-rank": rank,
      role: "img",
      "aria-label": title,
      title: mark !== name && title,
      "--wax": wax,
      "--letters": `${letterSize}px`,
    },
    svg(
      "svg",
      { viewBox: "0 0 48 48", "aria-hidden": "true" },
      svg("path", { class: "wax", d: WAX }),
      svg("circle", { class: "stamp", cx: 24, cy: 24, r: 15.5 }),
      svg("path", { class: "gleam", d: "M7.5 19A17.5 17.5 0 0121 6.5M38 30a15.5 15.5 0 01-11 9" }),
      svg("text", { x: 24, y: 24 + (letterSize * 8.5) / 28 }, mark),
    ),
  );
}

/**
 * The letters on a seal: "C" of C, "2" of Tier 2, "G" of Gold. Ranks that would look alike get more, or their number.
 * @param {string} name
 * @param {number} rankIndex
 */
function lettersOf(name, rankIndex) {
  /** @type {(text: string, letters: number) => string} */
  const shortened = (text, letters) =>
    text.split(" ").findLast(isRankLetter) ?? capitalised([...text].slice(0, letters).join(""));
  const others = ranks().filter((_, index) => rankIndex >= 0 && index !== rankIndex);
  const letters = [1, 2, 3].find((some) =>
    others.every((other) => shortened(other.name, some) !== shortened(name, some)),
  );
  return letters ? shortened(name, letters) : String(rankIndex + 1);
}
