import { svg } from "../../ui/dom.js";

/** @import { HeroClass, PotionSize } from "../../core/api/types.js" */

/** @typedef {[paint: string, path: string, strokeWidth?: number]} Shape */

const SKIN = "#e2b087";
const INK = "#21160f";
const GOLD = "#e3b448";

/** @type {Record<HeroClass, Shape[]>} */
const PORTRAITS = {
  archer: [
    ["#24402f", "M0 0h120v120H0z"],
    ["#33583f", "M60 10a44 44 0 100 88 44 44 0 000-88z"],
    ["#1b3225", "M0 120V84l9-28 9 28 6-14 10 50zM120 120V80l-8-26-9 30-5-10-12 46z"],
    ["#c9a36a", "M34 88L22 48M39 86l-6-42", 2],
    ["#d9553f", "M19 38l6 6v11l-8-6zM31 34l6 7-1 11-7-7z"],
    ["#3f6b35", "M18 120c1-22 12-32 28-36h28c16 4 27 14 28 36z"],
    ["#6b4426", "M46 94h28l5 26H41z"],
    ["#5a8f45", "M60 20C44 28 35 44 35 62c0 10 3 17 8 22l-10 7 27 13 27-13-10-7c5-5 8-12 8-22 0-18-9-34-25-42z"],
    ["#47763a", "M60 20c16 8 25 24 25 42 0 10-3 17-8 22l10 7-27 13z"],
    ["#1d2c19", "M60 38c-11 6-17 15-17 25s7 21 17 24c10-3 17-14 17-24s-6-19-17-25z"],
    [SKIN, "M47 57c4-2 9-5 13-9 4 4 9 7 13 9 1 14-5 25-13 26-8-1-14-12-13-26z"],
    ["#a8502a", "M60 43c-8 4-14 10-15 20 6-2 13-6 17-11 3 5 8 9 13 11-1-10-7-16-15-20z"],
    ["#2f4f2b", "M46 70l14-3 14 3c-2 9-7 15-14 17-7-2-12-8-14-17z"],
    [INK, "M51 62.5l5 1M69 62.5l-5 1", 2.2],
    [GOLD, "M60 92l4 5-4 5-4-5z"],
    ["#efe3c4", "M91 30v90", 0.8],
    ["#b98445", "M89 26c3 10 16 22 16 50 0 22-8 34-14 46", 4],
  ],
  warrior: [
    ["#4d1d1a", "M0 0h120v120H0z"],
    ["#6d2a22", "M60 10a44 44 0 100 88 44 44 0 000-88z"],
    ["#3a1513", "M0 120V70h7v6h6v-6h7v50zM120 120V70h-7v6h-6v-6h-7v50z"],
    ["#cfd6da", "M91 56h8v50h-8z"],
    ["#6b4426", "M93 36h4v18h-4z"],
    [GOLD, "M84 52h22v5H84zM95 29a4 4 0 100 8 4 4 0 000-8z"],
    ["#d9553f", "M58 34c-4-14 4-22 16-20 8 2 11 10 10 20-4-6-9-9-14-7-4 1-6 4-7 8z"],
    ["#6f7b85", "M34 120V92l14-10h24l14 10v28z"],
    ["#a5322a", "M46 94h28v26H46z"],
    ["#aab4bb", "M13 112c0-16 10-26 27-25l5 18zM107 112c0-16-10-26-27-25l-5 18z"],
    ["#87939c", "M12 120v-8l32-7-2 15zM108 120v-8l-32-7 2 15z"],
    [GOLD, "M13 112l31-7M107 112l-31-7", 2],
    ["#cfd6da", "M60 29c-14 4-21 14-21 28v23l21 13 21-13V57c0-14-7-24-21-28z"],
    ["#9aa6ae", "M60 29c14 4 21 14 21 28v23L60 93z"],
    [INK, "M43 57l17 3 17-3v7l-13 3v16l-4 3-4-3V67l-13-3z"],
    [GOLD, "M39 51l21 3 21-3v4l-21 3-21-3zM58 30h4v30h-4zM60 101l6 8-6 8-6-8z"],
    ["#59646d", "M46 72v5M50 74v5M74 72v5M70 74v5", 1.6],
  ],
  mage: [
    ["#232349", "M0 0h120v120H0z"],
    ["#34346b", "M60 10a44 44 0 100 88 44 44 0 000-88z"],
    ["#f3e2a4", "M22 26l1.5 4 4 1.5-4 1.5-1.5 4-1.5-4-4-1.5 4-1.5zM12 60l1 2.5 2.5 1-2.5 1-1 2.5-1-2.5-2.5-1 2.5-1z"],
    ["#5648a3", "M18 120c1-22 12-32 28-36h28c16 4 27 14 28 36z"],
    ["#43378a", "M60 84h14c16 4 27 14 28 36H60z"],
    [GOLD, "M41 88l9 32M79 88l-9 32", 2.5],
    ["#c9c6d4", "M43 56c-4 12-5 22-5 32h44c0-10-1-20-5-32z"],
    [SKIN, "M46 55h28v16c0 8-28 8-28 0z"],
    ["#f2efe9", "M45 69c5 4 10 1 15 0 5 1 10 4 15 0 2 18-6 30-15 42-9-12-17-24-15-42z"],
    ["#c9c6d4", "M51 79c4 0 7-2 9-5 2 3 5 5 9 5M60 86v12", 1.6],
    [INK, "M52 64.5h3M65 64.5h3", 2.2],
    ["#6a5bc0", "M43 52c5-16 10-30 21-39 7-2 14 2 18 9-5-1-9-1-11 2 0 9 3 19 6 28z"],
    [GOLD, "M45 45c10 2 20 2 30 0l2 7H43z"],
    ["#5648a3", "M24 58c8-6 20-8 36-8s28 2 36 8c-10 3-22 3-36 2-14 1-26 1-36-2z"],
    ["#8fe3e833", "M99 27a15 15 0 100 30 15 15 0 000-30z"],
    ["#a9773f", "M99 120V53c-6-2-8-7-7-12M99 53c6-2 8-7 7-12", 3],
    ["#a6f0f2", "M99 32l5 9-5 9-5-9z"],
  ],
};

/** @type {Record<PotionSize, { glass: string, liquid: string, cork: string }>} */
const FLASKS = {
  small: { glass: "M20 18h8v21a4 4 0 01-8 0z", liquid: "M20 27h8v12a4 4 0 01-8 0z", cork: "M20.5 13h7v5h-7z" },
  medium: {
    glass: "M20.5 12h7v10l9 16c1.5 3 0 5-3 5h-19c-3 0-4.5-2-3-5l9-16z",
    liquid: "M17 28h14l5.5 10c1.5 3 0 5-3 5h-19c-3 0-4.5-2-3-5z",
    cork: "M20 7h8v5h-8z",
  },
  large: {
    glass: "M20 8h8v7.5a14.5 14.5 0 11-8 0z",
    liquid: "M10.5 24h27a14.5 14.5 0 11-27 0z",
    cork: "M19 3h10v5H19z",
  },
};

/** @param {HeroClass} heroClass */
export function portrait(heroClass) {
  const shapes = (PORTRAITS[heroClass] ?? []).map(([paint, d, width]) =>
    svg(
      "path",
      width ? { d, fill: "none", stroke: paint, "stroke-width": width, "stroke-linecap": "round" } : { d, fill: paint },
    ),
  );
  return svg("svg", { class: "portrait", viewBox: "0 0 120 120", "aria-hidden": "true" }, shapes);
}

/** @param {PotionSize} size */
export function flask(size) {
  const { glass, liquid, cork } = FLASKS[size];
  return svg(
    "svg",
    { class: "flask", viewBox: "0 0 48 48", "aria-hidden": "true" },
    svg("path", { class: "liquid", d: liquid }),
    svg("path", { class: "glass", d: glass }),
    svg("path", { class: "cork", d: cork }),
  );
}
