// Items that a guild uses as money, such as gems.

import { api } from "../../core/api/client.js";
import { isolated, numberText } from "../../core/format/text.js";
import { h } from "../../ui/dom.js";
import { live } from "../../ui/live.js";
import { AFFECTS_BAG, hasItems } from "./items.js";

/**
 * "5 Gems" for a currency, and "3 × Iron" for any other item.
 * @param {{ name: string, quantity: number }} lot
 * @param {boolean} [isCurrency]
 */
export function lotText({ name, quantity }, isCurrency) {
  return `${numberText(quantity)}${isCurrency ? " " : " × "}${isolated(name)}`;
}

/**
 * What a hunter has of each currency, to stand beside their purse.
 * @param {number} id
 * @param {number} most
 */
export function currencyBalances(id, most) {
  if (!hasItems()) return null;
  const { element } = live({
    quiet: true,
    follows: AFFECTS_BAG,
    load: () => api.get("/hunters/{id}/items", { path: { id }, query: { currency: true, limit: most } }),
    render: ({ items }) => items.map((lot) => h("span", "currency", lotText(lot, true))),
  });
  element.classList.add("unboxed");
  return element;
}
