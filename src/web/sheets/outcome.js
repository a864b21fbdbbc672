// What an import would do, has done, or was refused for.

import { ApiError, explain } from "../api/problem.js";
import { may } from "../api/rights.js";
import { inviteRoster } from "../dialogs/invitation.js";
import { capitalised, count, figure, isolated, joined, listed, withNamesIsolated } from "../game/words.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { buttonRow, facts } from "../ui/layout.js";
import { callout } from "../ui/states.js";
import { CHOOSE_AGAIN } from "./chosen-file.js";
import { columnText, isIgnored } from "./columns.js";
import { warningList } from "./warnings.js";

/** @import { ImportReport, Outline } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Upload } from "./importer.js" */
/** @import { Fixes } from "./warnings.js" */
/** @typedef {{ verdict: Child, details?: Child }} Outcome The verdict is short enough to be read aloud. */

const ERRORS_SHOWN = 100;

/**
 * @param {Upload} upload
 * @param {ImportReport} report
 * @param {Omit<Fixes, "headingOf"> & { proceed: () => unknown }} actions
 * @returns {Outcome}
 */
export function preview({ file, kind }, report, actions) {
  const rows = report.created + report.updated;
  const hasEffect = rows + report.members_left_out > 0;
  const { headings } = report.outline;
  const headingOf = (/** @type {string} */ name) => headings.find(({ column }) => column === name)?.heading;
  const ignored = headings.filter(isIgnored);
  const label = rows ? `Import ${count(rows, "row")}` : "Import";
  return {
    verdict: callout(
      "plain",
      h("strong", {}, `Preview of ${isolated(file.name)}.`),
      hasEffect ? " Nothing has changed yet." : " It would change nothing.",
      report.warning_count > 0 && ` It has ${count(report.warning_count, "warning")}.`,
    ),
    details: [
      tally(report, ["To create", "To update"]),
      ignored.length > 0 &&
        callout("warning", `These columns will be ignored: ${listed(ignored.map(({ heading }) => heading))}.`),
      warningList(report.warnings, { ...actions, headingOf }),
      theRest(report.warning_count - report.warnings.length, "more warning"),
      report.changes.length > 0 &&
        table(
          "Rows that will change",
          ["Row", "Name", "Change"],
          report.changes.map(({ row, action, name, fields }) => [
            row,
            isolated(name),
            action === "create" ? "New" : `Changes ${listed(fields.map((field) => columnText(kind, field)))}`,
          ]),
        ),
      theRest(rows - report.changes.length, "more row"),
      hasEffect && buttonRow(button(label, actions.proceed, { tone: "primary", icon: "upload" })),
    ],
  };
}

/**
 * @param {Upload} upload
 * @param {ImportReport} report
 * @returns {Outcome}
 */
export function receipt({ file, kind }, report) {
  return {
    verdict: callout("good", h("strong", {}, `${isolated(file.name)} is imported.`)),
    details: [
      tally(report, ["Created", "Updated"]),
      kind === "hunters" && report.created > 0 && invitationOffer(),
      warningList(report.warnings),
      theRest(report.warning_count - report.warnings.length, "more warning"),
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
 * @param {{ retry: () => unknown, chooseAgain: () => unknown }} actions
 * @returns {Outcome}
 */
export function refusal({ kind }, error, { retry, chooseAgain }) {
  const mustChange = error instanceof ApiError && (error.code === CHOOSE_AGAIN || [413, 422].includes(error.status));
  const wayOn = buttonRow(mustChange ? button("Choose the file again", chooseAgain) : button("Try again", retry));
  if (!(error instanceof ApiError) || !error.errors.length) {
    return { verdict: callout("bad", explain(error)), details: wayOn };
  }
  const shown = error.errors.slice(0, ERRORS_SHOWN);
  const total = error.problem.error_count ?? error.errors.length;
  return {
    verdict: callout(
      "bad",
      h("strong", {}, "Nothing was imported."),
      ` The file has ${count(total, "problem")}.`,
      pointer(error.problem.outline),
    ),
    details: [
      table(
        "What to mend",
        ["Row", "Column", "Problem"],
        shown.map(({ row, field, message }) => [row, columnText(kind, field), withNamesIsolated(capitalised(message))]),
      ),
      theRest(total - shown.length, "more problem"),
      wayOn,
    ],
  };
}

/**
 * The cause may lie in how the file was read, and not in the file.
 * @param {Outline} [outline]
 */
function pointer(outline) {
  const checks = [
    outline && outline.sheets.length > 1 ? ["that this is the right sheet"] : [],
    outline?.headings.some(isIgnored) ? ["what its headings mean"] : [],
  ].flat();
  return checks.length > 0 && ` Check above ${joined(checks)}.`;
}

/**
 * @param {ImportReport} report
 * @param {[string, string]} labels
 */
function tally({ created, updated, unchanged, ignored_rows: skipped }, [createdLabel, updatedLabel]) {
  return facts(
    [
      [createdLabel, figure(created)],
      [updatedLabel, figure(updated)],
      ["Unchanged", figure(unchanged)],
      ["Skipped", skipped > 0 && figure(skipped)],
    ],
    "figures",
  );
}

/**
 * @param {number} amount
 * @param {string} noun
 */
function theRest(amount, noun) {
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
