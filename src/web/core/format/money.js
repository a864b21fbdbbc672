import { rulebook } from "../rulebook.js";
import { isolated, numberText } from "./text.js";

/** @import { Coin } from "../api/types.js" */

const METALS = ["platinum", "gold", "electrum", "silver", "copper"];

/** The coins that amounts are written in, greatest first. */
export function shownCoins() {
  return rulebook().currency.filter((coin) => coin.shown);
}

/**
 * @param {number} coppers Not negative.
 * @param {Coin[]} [currency]
 * @returns {[coin: Coin, amount: number][]}
 */
export function splitCoins(coppers, currency = shownCoins()) {
  let left = coppers;
  return currency.map((coin) => {
    const amount = (left - (left % coin.coppers)) / coin.coppers;
    left %= coin.coppers;
    return [coin, amount];
  });
}

/**
 * The piles of coins in an amount, largest first and without empty ones.
 * @param {number} coppers
 * @param {Coin[]} [currency]
 */
export function pilesOf(coppers, currency) {
  const all = splitCoins(Math.abs(coppers), currency);
  return coppers ? all.filter(([, amount]) => amount > 0) : all.slice(-1);
}

/** @param {[Coin, number]} pile */
export function pileText([coin, amount]) {
  return `${numberText(amount)} ${isolated(amount === 1 ? coin.name : coin.plural)}`;
}

/**
 * @param {number} coppers
 * @param {Coin[]} [currency]
 */
export function moneyText(coppers, currency) {
  return (coppers < 0 ? "-" : "") + pilesOf(coppers, currency).map(pileText).join(" ");
}

/** The name of the coin that every amount is counted in. */
export function leastCoinName() {
  return isolated(shownCoins().at(-1)?.name);
}

/**
 * The metal that a coin is drawn in: by its name, or else by its order of value.
 * @param {Coin} coin
 * @param {Coin[]} [currency]
 */
export function metalOf(coin, currency = shownCoins()) {
  const spellings = [coin.name, ...coin.symbols].join(" ").toLowerCase();
  const place = currency.findIndex(({ name }) => name === coin.name);
  return METALS.find((metal) => spellings.includes(metal)) ?? ["gold", "silver"][place] ?? "copper";
}
