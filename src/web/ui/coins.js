import { metalOf, moneyText, pilesOf, pileText } from "../core/format/money.js";
import { numberText } from "../core/format/text.js";
import { h } from "./dom.js";

/** @import { Coin } from "../core/api/types.js" */

/**
 * An amount as piles of coins.
 * @param {number} coppers
 * @param {{ signed?: boolean }} [options]
 */
export function coins(coppers, { signed = false } = {}) {
  const text = moneyText(coppers);
  const direction = coppers < 0 ? "debit" : "credit";
  return h(
    "span",
    { class: signed ? `coins ${direction}` : "coins", role: "img", "aria-label": text, title: text },
    signed && (coppers < 0 ? "−" : "+"),
    pilesOf(coppers).map(pile),
  );
}

/**
 * Colour is never the only cue: a coin named after its metal shows an initial, and any other its name.
 * @param {[Coin, number]} pile
 */
function pile([coin, amount]) {
  const metal = metalOf(coin);
  return coin.name === metal
    ? h("span", "pile", numberText(amount), h("span", `coin ${metal}`))
    : h("span", "pile", h("span", `coin blank ${metal}`), pileText([coin, amount]));
}
