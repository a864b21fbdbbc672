import { api } from "../../core/api/client.js";
import { errorText } from "../../core/api/problem.js";
import { may } from "../../core/auth/current-user.js";
import { leastCoinName } from "../../core/format/money.js";
import { byline, capitalised, count, isolated, withNamesIsolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { h, setChildren } from "../../ui/dom.js";
import { filterBar, noMatches } from "../../ui/filters.js";
import { buttonRow, columns, pageHead, panel, rows, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { ago } from "../../ui/relative-time.js";
import { callout, empty, loading } from "../../ui/states.js";
import { adjustMoney } from "./adjustment-dialog.js";
import { hasShop } from "./items.js";
import { ledgerFilters } from "./ledger-filters.js";
import { AFFECTS_MONEY, balanceLine } from "./purse.js";

/** @import { Audit, Transfer } from "../../core/api/types.js" */

export function ledgerScreen() {
  const treasury = live({
    follows: AFFECTS_MONEY,
    load: () => api.get("/guild"),
    render: (guild) => balanceLine(guild.treasury_coppers),
  });
  const { fields, query } = ledgerFilters();
  const transfers = paged({
    follows: AFFECTS_MONEY,
    load: (cursor) => api.get("/ledger", { query: { ...query(), cursor, limit: 15 } }),
    empty: () =>
      Object.values(query()).some(Boolean)
        ? noMatches()
        : empty(
            "book",
            "No coin has moved yet",
            `Rewards${hasShop() ? ", purchases" : ""} and adjustments are written here.`,
          ),
    render: (items) => rows(items, transferRow),
  });
  const adjust = may("rewards") && buttonRow(button("Adjust treasury", () => adjustMoney(), { icon: "purse" }));
  return [
    pageHead("The ledger", `Every ${leastCoinName()} that has moved, from where and to whom.`),
    columns(
      [panel("Treasury", [treasury.element, adjust]), auditPanel()],
      panel("Transfers", [filterBar(fields, transfers.reload), transfers.element]),
      "wide-second",
    ),
  ];
}

/** @param {Transfer} transfer */
function transferRow({ id, kind, memo, from, to, by, via, amount_coppers: amount, created_at: time }) {
  const nameOf = (/** @type {Transfer["from"]} */ account) =>
    (account.kind === "hunter" && account.name) || capitalised(account.kind);
  return {
    key: id,
    title: [isolated(nameOf(from)), h("span", "soft", " to "), isolated(nameOf(to))],
    detail: [tag(capitalised(kind)), " ", memo && `${isolated(memo)} · `, ago(time), byline({ by, via })],
    end: coins(amount),
  };
}

// An audit reads the whole ledger, so it runs when asked for and does not follow events.
function auditPanel() {
  const outcome = h("div", { role: "status" });
  async function run() {
    setChildren(outcome, loading());
    setChildren(
      outcome,
      await api.get("/ledger/audit", { isSlow: true }).then(auditResult, (error) => callout("bad", errorText(error))),
    );
  }
  return panel("Audit", [
    h(
      "p",
      "soft",
      "Checks that every balance and item count equals its entries, and that every completed quest paid its reward exactly once.",
    ),
    outcome,
    buttonRow(button("Run the audit", run, { icon: "scales" })),
  ]);
}

/** @param {Audit} audit */
function auditResult({ balanced, problems }) {
  if (balanced)
    return callout("good", h("strong", {}, "The books balance."), ` No ${leastCoinName()} is lost or doubled.`);
  return callout(
    "bad",
    h("strong", {}, `The audit found ${count(problems.length, "problem")}.`),
    problems.map(({ detail }) => h("p", {}, withNamesIsolated(detail))),
  );
}
