import { rules } from "./rules.js";
import { figure } from "./words.js";

/** @typedef {{ gold: number, silver: number, copper: number }} Coins */

/**
 * @param {number} coppers Not negative.
 * @returns {Coins}
 */
export function splitCoins(coppers) {
  const { coppers_per_gold: perGold, coppers_per_silver: perSilver } = rules();
  const change = coppers % perGold;
  const copper = change % perSilver;
  return { gold: (coppers - change) / perGold, silver: (change - copper) / perSilver, copper };
}

/** @param {Coins} coins */
export function joinCoins({ gold, silver, copper }) {
  return gold * rules().coppers_per_gold + silver * rules().coppers_per_silver + copper;
}

/**
 * The piles of coins in an amount, largest first and without empty ones.
 * @param {number} coppers
 * @returns {[metal: string, amount: number][]}
 */
export function pilesOf(coppers) {
  const piles = Object.entries(splitCoins(Math.abs(coppers))).filter(([, amount]) => amount > 0);
  return piles.length ? piles : [["copper", 0]];
}

/** @param {number} coppers */
export function moneyText(coppers) {
  const piles = pilesOf(coppers).map(([metal, amount]) => `${figure(amount)} ${metal}`);
  return (coppers < 0 ? "-" : "") + piles.join(" ");
}
