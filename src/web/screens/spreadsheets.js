import { randomKey } from "../api/attempts.js";
import { announceChange } from "../api/changes.js";
import { downloadSheet, uploadSheet } from "../api/files.js";
import { ApiError, explain } from "../api/problem.js";
import { may } from "../api/rights.js";
import { icon } from "../art/icons.js";
import { pilesOf, pileText, shownCoins } from "../game/money.js";
import { questTypes } from "../game/quests.js";
import { countsRenown } from "../game/rulebook.js";
import { powerWord, renownWord } from "../game/terms.js";
import { capitalised, count, figure, isolated, listed, optionsOf, withNamesIsolated } from "../game/words.js";
import { button } from "../ui/buttons.js";
import { h, setChildren } from "../ui/dom.js";
import { choiceField, labelled } from "../ui/fields.js";
import { buttonRow, columns, facts, pageHead, panel, rows } from "../ui/layout.js";
import { callout } from "../ui/states.js";

/** @import { ImportReport } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @typedef {{ kind: "hunters" | "quests", file: File, key: string }} Upload */

const ERRORS_SHOWN = 100;

const OBJECTIVE_COLUMNS = { gathering: "rarity", escort: "price", subjugation: "power", custom: "rank, kind" };

/** @type {[string, string][]} */
const EXPORTS = [
  ["hunters", "The roll, with parties and purses."],
  ["quests", "Every quest, in any state."],
  ["ledger", "Every transfer of money."],
];

export function spreadsheetsScreen() {
  const exports = rows(EXPORTS, ([name, detail]) => ({
    key: name,
    lead: icon("sheet"),
    title: capitalised(name),
    detail,
    end: button("Download", () => downloadSheet(`${name}.csv`), { icon: "download", about: name }),
  }));
  const advice = h(
    "p",
    "hint",
    `An export of hunters or quests can be edited and imported again. Write money with its unit, like ${moneyExample()}.`,
  );
  return [
    pageHead("Spreadsheets", "Bring a whole campaign in, or take the books home."),
    importable().length
      ? columns(panel("Import", importer()), panel("Export", [exports, advice]), "wide-first")
      : panel("Export", exports),
  ];
}

/** @param {Upload["kind"]} kind */
function columnsOf(kind) {
  const renown = countsRenown() ? `, ${renownWord()}` : "";
  if (kind === "hunters") {
    return `Columns: username, name, ${powerWord()}${renown}, gender, age, party, external_id, money. A known username updates that hunter.`;
  }
  const objective = questTypes().map((type) => OBJECTIVE_COLUMNS[type]);
  return `Columns: title, type, target, ${objective.join(", ")}, reward${renown}, external_id. A known external_id updates that quest.`;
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

function importable() {
  return /** @type {const} */ (["hunters", "quests"]).filter((kind) => may(kind === "hunters" ? "roster" : "quests"));
}

function importer() {
  const kind = choiceField({
    name: "kind",
    label: "The file holds",
    options: optionsOf(importable()),
  });
  const input = h("input", { type: "file", accept: ".csv,.tsv,.txt,text/csv" });
  const columnHint = h("span", {}, columnsOf(kind.read()));
  const outcome = h("div", { class: "stack", role: "status", tabindex: -1 });
  const inputs = h(
    "fieldset",
    "form",
    kind.element,
    labelled({ name: "file", label: "CSV file", hint: columnHint }, input),
  );

  /**
   * @param {Upload} upload
   * @param {boolean} dryRun
   */
  async function send(upload, dryRun) {
    const progress = progressBar(dryRun ? "Checking every row…" : "Writing every row…");
    setChildren(outcome, progress.element);
    outcome.focus({ preventScroll: true });
    inputs.disabled = true;
    try {
      const report = await uploadSheet(upload.kind, upload.file, {
        dryRun,
        key: dryRun ? undefined : upload.key,
        onProgress: progress.set,
      });
      setChildren(outcome, dryRun ? preview(upload, report, () => send(upload, false)) : receipt(upload, report));
      if (!dryRun) announceChange({ isOwn: true });
    } catch (error) {
      setChildren(
        outcome,
        refusal(error, () => send(upload, dryRun)),
      );
    }
    inputs.disabled = false;
  }

  inputs.addEventListener("change", () => {
    columnHint.textContent = columnsOf(kind.read());
    const file = input.files?.[0];
    if (file) void send({ kind: kind.read(), file, key: randomKey() }, true);
    else setChildren(outcome);
  });
  // Otherwise choosing the same file again, after mending it, would not count as a change.
  input.addEventListener("click", () => (input.value = ""));

  return [
    h("p", "soft", "You see what would change before anything does. An import is all or nothing."),
    inputs,
    outcome,
  ];
}

/** @param {string} afterUpload */
function progressBar(afterUpload) {
  const bar = h("progress", { value: 0 });
  const text = h("span", {}, "Uploading…");
  return {
    element: h("label", "progress", text, bar),
    /** @param {number} fraction */
    set(fraction) {
      bar.value = fraction;
      if (fraction < 1) return;
      text.textContent = afterUpload;
      bar.removeAttribute("value");
    },
  };
}

/**
 * @param {Upload} upload
 * @param {ImportReport} report
 * @param {() => unknown} proceed
 */
function preview({ file }, report, proceed) {
  const changes = report.created + report.updated;
  return [
    callout(
      "plain",
      h("strong", {}, `Preview of ${isolated(file.name)}.`),
      changes ? " Nothing has changed yet." : " It would change nothing.",
    ),
    tally(report, ["To create", "To update"]),
    report.ignored_columns.length > 0 &&
      callout("warning", `These columns will be ignored: ${listed(report.ignored_columns)}.`),
    changes > 0 && buttonRow(button(`Import ${count(changes, "row")}`, proceed, { tone: "primary", icon: "upload" })),
  ];
}

/**
 * @param {Upload} upload
 * @param {ImportReport} report
 */
function receipt({ file }, report) {
  return [
    callout("good", h("strong", {}, `${isolated(file.name)} is imported.`)),
    tally(report, ["Created", "Updated"]),
  ];
}

/**
 * @param {ImportReport} report
 * @param {[string, string]} labels
 */
function tally({ created, updated, unchanged }, [createdLabel, updatedLabel]) {
  return facts(
    [
      [createdLabel, figure(created)],
      [updatedLabel, figure(updated)],
      ["Unchanged", figure(unchanged)],
    ],
    "figures",
  );
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 * @returns {Child}
 */
function refusal(error, retry) {
  const faults = error instanceof ApiError ? error.errors : [];
  if (!faults.length) return [callout("bad", explain(error)), buttonRow(button("Try again", retry))];
  const line = (/** @type {"th" | "td"} */ cell, /** @type {Child[]} */ values) =>
    h(
      "tr",
      {},
      values.map((value) => h(cell, {}, value)),
    );
  return [
    callout("bad", h("strong", {}, "Nothing was imported."), " Mend these, then choose the file again."),
    h(
      "table",
      "faults",
      h("thead", {}, line("th", ["Row", "Column", "Problem"])),
      h(
        "tbody",
        {},
        faults
          .slice(0, ERRORS_SHOWN)
          .map(({ row, field, message }) => line("td", [row, field, withNamesIsolated(capitalised(message))])),
      ),
    ),
    faults.length > ERRORS_SHOWN && h("p", "soft", `And ${figure(faults.length - ERRORS_SHOWN)} more.`),
  ];
}
