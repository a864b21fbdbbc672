import { pilesOf, pileText, shownCoins } from "../../core/format/money.js";
import { capitalised } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { choiceField } from "../../ui/form/fields.js";
import { icon } from "../../ui/icons.js";
import { columns, pageHead, panel, rows } from "../../ui/layout.js";
import { hasItems } from "../economy/items.js";
import { importableKinds } from "./columns.js";
import { importer } from "./importer.js";
import { downloadSheet } from "./requests.js";

/** @type {[string, string][]} */
const EXPORTS = [
  ["hunters", "The roll, with parties and purses."],
  ["quests", "Every quest, in any state."],
  ["items", "Every item, with its price in the shop."],
  ["ledger", "Every transfer of money."],
];

/** @type {{ element: HTMLElement, terms: string } | undefined} */
let shown;

export function spreadsheetsScreen() {
  const advice = h(
    "p",
    "hint",
    `Any export but the ledger can be edited and imported again. Write money with its unit, like ${moneyExample()}.`,
  );
  return [
    pageHead("Spreadsheets", "Bring a whole campaign in, or take the books home."),
    importableKinds().length
      ? columns(panel("Import", cachedImporter()), panel("Export", [...exporter(), advice]), "wide-first")
      : panel("Export", exporter()),
  ];
}

/** Reused across redraws: a guild's first item redraws the screen, which must not clear that import's report. */
function cachedImporter() {
  const terms = JSON.stringify([rulebook(), importableKinds()]);
  if (!shown?.element.isConnected || shown.terms !== terms) shown = { element: importer(), terms };
  return shown.element;
}

function exporter() {
  const format = choiceField({
    name: "format",
    label: "Save as",
    options: [
      ["csv", "CSV"],
      ["xlsx", "Workbook (.xlsx)"],
    ],
  });
  const offered = EXPORTS.filter(([name]) => name !== "items" || hasItems());
  const list = rows(offered, ([name, detail]) => ({
    key: name,
    lead: icon("sheet"),
    title: capitalised(name),
    detail,
    end: button("Download", () => downloadSheet(`${name}.${format.read()}`), { icon: "download", about: name }),
  }));
  return [format.element, list];
}

/** Such as "2g 50s", or "2 gp 5 sp". */
function moneyExample() {
  const [first, second] = shownCoins();
  const coppers =
    2 * (first?.coppers ?? 1) + (first && second ? Math.floor(first.coppers / second.coppers / 2) * second.coppers : 0);
  return pilesOf(coppers)
    .map(([coin, amount]) => (coin.symbols[0]?.length === 1 ? amount + coin.symbols[0] : pileText([coin, amount])))
    .join(" ");
}
