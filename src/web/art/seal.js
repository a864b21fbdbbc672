import { h, svg } from "../ui/dom.js";

const WAX =
  "M24 2c3-1 5 2 8 2s6 1 7 4 4 4 5 7-.5 5 1 8-1 6-1.5 9-3 4-4.5 7-5 3-7.5 5-5.5.5-8 1.5-5-1.5-8-2-4-3.5-6.5-5S7 33 5 31s-1-5-2-8 2-5 2-8 3-4.5 5-7 5-2.5 7-4.5S21 3 24 2z";

/**
 * A rank, pressed into wax of its own colour.
 * @param {string | null | undefined} rank
 * @param {"small" | "medium" | "large"} [size]
 */
export function seal(rank, size = "medium") {
  return h(
    "span",
    { class: `seal ${size}`, "data-rank": rank, role: "img", "aria-label": rank ? `Rank ${rank}` : "No rank" },
    svg(
      "svg",
      { viewBox: "0 0 48 48", "aria-hidden": "true" },
      svg("path", { class: "wax", d: WAX }),
      svg("circle", { class: "stamp", cx: 24, cy: 24, r: 15.5 }),
      svg("path", { class: "gleam", d: "M7.5 19A17.5 17.5 0 0121 6.5M38 30a15.5 15.5 0 01-11 9" }),
      svg("text", { x: 24, y: 32.5 }, rank ?? "?"),
    ),
  );
}
