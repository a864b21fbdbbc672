import { svg } from "../../ui/dom.js";

/** @import { Slot } from "../../core/api/types.js" */

// Each slot's left half, back to front; the right half is its mirror image.
/** @type {[slot: Slot, plates: string, trim: string][]} */
const HALVES = [
  ["leg", "M80 158H55l-4 52 3 14-1 34h19l3-34 2-14z", "M52 212l12-6 12 6-12 12z"],
  ["foot", "M50 250l12 5 13-5-2 28 2 20H35c0-9 10-12 18-20z", "M50 250l12 5 13-5-.5 7-12.5 5-11-5z"],
  [
    "arm",
    "M48 86l-17 2-7 36-6 36-3 16 6 10 10-3 3-10-1-11 9-34zM58 66c-18-4-31 6-32 27l24 3z",
    "M26 89l25 3-1 6-25-3zM18 152l17 3-1.5 7-17-3z",
  ],
  ["torso", "M80 72l-12-9-13 4-5 29 8 40-7 36 21 5 8-12z", "M57 134h23v9H56zM80 90l-9 14 9 14z"],
  ["head", "M80 8C67 12 61 21 61 34v19l19 13z", "M61 29l19 3v4l-19-3zM80 8l-2 .7V34h2z"],
];

/**
 * A suit of armour on a stand. Worn pieces are solid and empty slots are outlines.
 * @param {(slot: Slot) => boolean} isWorn
 */
export function armourStand(isWorn) {
  const parts = HALVES.map(([slot, plates, trim]) => {
    const half = () => [
      svg("path", { class: "plate", d: plates }),
      svg("path", { class: "trim", d: trim }),
      slot === "head" && svg("path", { class: "visor", d: "M65 37l15 2v19l-3-2V45l-12-2z" }),
    ];
    return svg(
      "g",
      { class: isWorn(slot) ? "worn" : "bare" },
      svg("g", {}, half()),
      svg("g", { class: "shaded", transform: "matrix(-1 0 0 1 160 0)" }, half()),
    );
  });
  return svg(
    "svg",
    { class: "armour", viewBox: "0 0 160 316", "aria-hidden": "true" },
    svg("path", { class: "stand", d: "M77 50h6v248h-6zM28 298h104l8 12H20z" }),
    parts,
  );
}
