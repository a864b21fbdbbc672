import { moneyText, pilesOf } from "../game/money.js";
import { figure } from "../game/words.js";
import { h } from "../ui/dom.js";

/**
 * An amount as piles of coins. Each coin bears its metal's initial, so that colour is not the only clue.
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
    pilesOf(coppers).map(([metal, amount]) => h("span", "pile", figure(amount), h("span", `coin ${metal}`))),
  );
}
