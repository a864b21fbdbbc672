// Views of an import's preview, result and errors.

import { ApiError, errorText } from "../../core/api/problem.js";
import { may } from "../../core/auth/current-user.js";
import { capitalised, count, isolated, joined, listed, numberText, withNamesIsolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { buttonRow, facts } from "../../ui/layout.js";
import { callout } from "../../ui/states.js";
import { inviteRoster } from "../auth/invitation-dialogs.js";
import { CHOOSE_AGAIN } from "./chosen-file.js";
import { askableColumns, columnText, isIgnored } from "./columns.js";
import { hasByteOrderMark, likelyEncodings } from "./encodings.js";
import { optionButtons, withoutOptions } from "./option-buttons.js";
import { warningList } from "./warnings.js";

/** @import { ImportReport, Outline } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Upload } from "./importer.js" */
/** @import { ImportOptions } from "./requests.js" */

/** @typedef {(change: ImportOptions) => void} ChangeOptions */
/** @typedef {{ status: Child, details?: Child }} ReportView The status is short, since screen readers announce it. */

const ERRORS_SHOWN = 100;

/**
 * @param {Upload} upload
 * @param {ImportReport} report
 * @param {{ changeOptions: ChangeOptions, proceed: () => unknown }} actions
 * @returns {ReportView}
 */
export function preview({ file, kind }, report, actions) {
  const rows = report.created + report.updated;
  const hasEffect = rows > 0;
  const { headings } = report.outline;
  const ignored = headings.filter(isIgnored);
  return {
    status: callout(
      "plain",
      h("strong", {}, `Preview of ${isolated(file.name)}.`),
      hasEffect ? " Nothing has changed yet." : " It would change nothing.",
      report.warning_count > 0 && ` It has ${count(report.warning_count, "warning")}.`,
    ),
    details: [
      totals(report, ["To create", "To update"]),
      ignored.length > 0 &&
        callout("warning", `These columns will be ignored: ${listed(ignored.map(({ heading }) => heading))}.`),
      warningList(report.warnings, actions.changeOptions),
      moreLine(report.warning_count - report.warnings.length, "more warning"),
      report.changes.length > 0 &&
        table(
          "Rows that will change",
          ["Row", "Name", "Change"],
          report.changes.map(({ row, action, name, values }) => [
            row,
            isolated(name),
            action === "create" ? "New" : values.map((value) => changeLine(kind, value)),
          ]),
        ),
      moreLine(rows - report.changes.length, "more row"),
      hasEffect &&
        buttonRow(button(`Import ${count(rows, "row")}`, actions.proceed, { tone: "primary", icon: "upload" })),
    ],
  };
}

/**
 * @param {Upload["kind"]} kind
 * @param {ImportReport["changes"][number]["values"][number]} change
 */
function changeLine(kind, { field, old, new: now }) {
  const value = (/** @type {string | null | undefined} */ text) => (text ? isolated(text) : h("em", "soft", "none"));
  return h("div", {}, h("span", "soft", `${capitalised(columnText(kind, field))}: `), value(old), " → ", value(now));
}

/**
 * @param {Upload} upload
 * @param {ImportReport} report
 * @returns {ReportView}
 */
export function receipt({ file, kind }, report) {
  return {
    status: callout("good", h("strong", {}, `${isolated(file.name)} is imported.`)),
    details: [
      totals(report, ["Created", "Updated"]),
      kind === "hunters" && report.created > 0 && invitationOffer(),
      warningList(report.warnings),
      moreLine(report.warning_count - report.warnings.length, "more warning"),
    ],
  };
}

function invitationOffer() {
  return callout(
    "plain",
    h("p", {}, "The new hunters have no password yet. A personal link lets each choose their own."),
    may("act")
      ? button("Links for the roll", inviteRoster, { tone: "primary", icon: "download" })
      : h("p", {}, "Ask the Guild Master for the links."),
  );
}

/**
 * @param {Upload} upload
 * @param {unknown} error
 * @param {{ changeOptions: ChangeOptions, retry: () => unknown, chooseAgain: () => unknown }} actions
 * @returns {ReportView}
 */
export function refusal({ kind, file }, error, { changeOptions, retry, chooseAgain }) {
  const mustChange = error instanceof ApiError && (error.code === CHOOSE_AGAIN || [413, 422].includes(error.status));
  const nextStep = buttonRow(mustChange ? button("Choose the file again", chooseAgain) : button("Try again", retry));
  if (!(error instanceof ApiError) || !error.errors.length) {
    return { status: callout("bad", errorText(error)), details: nextStep };
  }
  if (error.errors[0]?.field === "charset") return encodingQuestion(file, changeOptions, nextStep);
  const shown = error.errors.slice(0, ERRORS_SHOWN);
  const total = error.problem.error_count ?? error.errors.length;
  return {
    status: callout(
      "bad",
      h("strong", {}, "Nothing was imported."),
      ` The file has ${count(total, "problem")}.`,
      optionsHint(error.problem.outline),
    ),
    details: [
      table(
        "What to mend",
        ["Row", "Column", "Problem"],
        shown.map(({ row, field, message }) => [
          row,
          columnText(kind, field),
          withNamesIsolated(capitalised(withoutOptions(message))),
        ]),
      ),
      moreLine(total - shown.length, "more problem"),
      optionButtons(error.errors, changeOptions),
      nextStep,
    ],
  };
}

/**
 * @param {Upload["file"]} file
 * @param {ChangeOptions} changeOptions
 * @param {HTMLElement} nextStep
 * @returns {ReportView}
 */
function encodingQuestion(file, changeOptions, nextStep) {
  const choices = hasByteOrderMark(file.bytes()) ? [] : likelyEncodings(file.bytes());
  const remedy = "save the file as “CSV UTF-8” or .xlsx, and choose it again.";
  if (!choices.length) {
    const cause = `Some letters in ${isolated(file.name)} cannot be read. Check them, ${remedy}`;
    return { status: callout("bad", h("strong", {}, "Nothing was imported."), " ", cause), details: nextStep };
  }
  const buttons = choices.map(({ charset, script, spelling }) =>
    h(
      "button",
      { type: "button", onclick: () => changeOptions({ charset }) },
      h("strong", {}, spelling),
      " ",
      h("span", "soft", script),
    ),
  );
  return {
    status: callout(
      "warning",
      h("strong", {}, "Which spelling is right?"),
      ` ${isolated(file.name)} does not say how its letters are stored. Nothing has changed yet.`,
    ),
    details: [
      h("div", { class: "spellings", role: "group", "aria-label": "Spellings" }, buttons),
      h("p", "soft", `If none is right, ${remedy}`),
      nextStep,
    ],
  };
}

/**
 * The cause may lie in how the file was read, and not in the file.
 * @param {Outline} [outline]
 */
function optionsHint(outline) {
  const checks = [
    outline && outline.sheets.length > 1 ? ["that this is the right sheet"] : [],
    outline?.headings.some(isIgnored) ? ["what its headings mean"] : [],
    outline && askableColumns(outline).length > 0 ? ["what to use for the missing columns"] : [],
  ].flat();
  return checks.length > 0 && ` Check above ${joined(checks)}.`;
}

/**
 * @param {ImportReport} report
 * @param {[string, string]} labels
 */
function totals({ created, updated, unchanged, ignored_rows: skipped }, [createdLabel, updatedLabel]) {
  return facts(
    [
      [createdLabel, numberText(created)],
      [updatedLabel, numberText(updated)],
      ["Unchanged", numberText(unchanged)],
      ["Skipped", skipped > 0 && numberText(skipped)],
    ],
    "figures",
  );
}

/**
 * @param {number} amount
 * @param {string} noun
 */
function moreLine(amount, noun) {
  return amount > 0 && h("p", "soft", `And ${count(amount, noun)}.`);
}

/**
 * @param {string} caption
 * @param {string[]} headings
 * @param {Child[][]} lines
 */
function table(caption, headings, lines) {
  const line = (/** @type {"th" | "td"} */ cell, /** @type {Child[]} */ values) =>
    h(
      "tr",
      {},
      values.map((value) => h(cell, {}, value)),
    );
  return h(
    "table",
    "sheet-rows",
    h("caption", {}, caption),
    h("thead", {}, line("th", headings)),
    h(
      "tbody",
      {},
      lines.map((values) => line("td", values)),
    ),
  );
}
