// Ranks, power and renown in the guild's own words.

import { ranks, rulebook } from "../rulebook.js";
import { capitalised, isolated, numberText, rangeText } from "./text.js";

export function powerWord() {
  return isolated(rulebook().words.power);
}

export function totalPowerWord() {
  return powerWord() === "power" ? "power" : `total ${powerWord()}`;
}

export function renownWord() {
  return isolated(rulebook().words.renown);
}

/**
 * "40 power", but "level 3": any other word reads well in front of its number.
 * @param {number} power
 */
export function powerText(power) {
  return powerWord() === "power" ? `${numberText(power)} power` : `${powerWord()} ${numberText(power)}`;
}

/**
 * Of several hunters together: "120 power", "total level 12".
 * @param {number} power
 */
export function totalPowerText(power) {
  return powerWord() === "power" ? powerText(power) : `${totalPowerWord()} ${numberText(power)}`;
}

/** @param {number} renown */
export function renownText(renown) {
  return `${numberText(renown)} ${renownWord()}`;
}

/**
 * A quest's power requirements: "80 power", "level 5 each". Empty if there are none.
 * @param {{ min_power: number, min_power_each: number, max_hunters: number }} terms
 */
export function needsText({ min_power: together, min_power_each: each, max_hunters: most }) {
  if (most === 1) return together || each ? powerText(Math.max(together, each)) : "";
  return [together > each && totalPowerText(together), each && `${powerText(each)} each`].filter(Boolean).join(", ");
}

/**
 * Who may sign up for a session: "level 3 to 5", "at least 40 power". Empty if anyone may.
 * @param {{ min_power_each: number, max_power_each?: number | null }} terms
 */
export function powerRangeText({ min_power_each: least, max_power_each: most }) {
  if (typeof most !== "number") return least ? `at least ${powerText(least)}` : "";
  if (!least) return `at most ${powerText(most)}`;
  return powerWord() === "power" ? `${rangeText(least, most)} power` : `${powerWord()} ${rangeText(least, most)}`;
}

/** @param {string} key */
export function rankName(key) {
  return ranks().find((rank) => rank.key === key)?.name ?? key;
}

/**
 * Inside a sentence: "rank C", since a letter says nothing alone, but "Tier 2".
 * @param {string} name
 */
export function rankText(name) {
  return isRankLetter(name) ? `rank ${isolated(name)}` : isolated(name);
}

/**
 * "Rank C", "Tier 2".
 * @param {string} name
 */
export function rankTitle(name) {
  return capitalised(rankText(name));
}

/**
 * Whether a rank's name is only a letter or a number, such as C, SS+, IV or 12.
 * @param {string} name
 */
export function isRankLetter(name) {
  return /^[A-Z\d+-]{1,3}$|^.$/u.test(name);
}
