import { api } from "../../core/api/client.js";
import { byline, capitalised, isolated } from "../../core/format/text.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { panel, rows } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { currencyBalances } from "./currencies.js";
import { hasShop } from "./items.js";

/** @import { Child } from "../../ui/dom.js" */

export const AFFECTS_MONEY =
  /^(money\.|quest\.(completed|amended)|shop\.purchased|hunter\.|award\.|gift\.|spending\.|offer\.accepted)/;

/** @param {number} coppers */
export function balanceLine(coppers) {
  return h("p", "balance", icon("purse"), coins(coppers));
}

/**
 * @param {number} id
 * @param {...Child} actions
 */
export function pursePanel(id, ...actions) {
  const balance = live({
    quiet: true,
    follows: AFFECTS_MONEY,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => coins(hunter.money_coppers),
  });
  const ledger = paged({
    follows: AFFECTS_MONEY,
    load: (cursor) => api.get("/hunters/{id}/ledger", { path: { id }, query: { cursor, limit: 10 } }),
    empty: () =>
      empty(
        "book",
        "The ledger is blank",
        `Every reward${hasShop() ? ", purchase" : ""} and adjustment is written here.`,
      ),
    render: (entries) =>
      rows(entries, (entry) => ({
        key: entry.id,
        title: entry.memo || capitalised(entry.kind),
        detail: [
          capitalised(entry.kind),
          entry.other &&
            ` ${entry.kind === "trade" ? "with" : entry.amount_coppers < 0 ? "to" : "from"} ${isolated(entry.other.name)}`,
          " · ",
          ago(entry.created_at),
          byline(entry),
        ],
        end: h(
          "div",
          "amounts",
          coins(entry.amount_coppers, { signed: true }),
          h("small", "soft", "Balance ", coins(entry.balance_coppers)),
        ),
      })),
  });
  balance.element.classList.add("unboxed");
  const line = h("div", "balance", icon("purse"), balance.element, currencyBalances(id, 200));
  return panel("Purse and ledger", [line, ledger.element], ...actions);
}
