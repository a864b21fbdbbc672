// An import's warnings, gathered by kind, each kind with its fix.

import { may } from "../api/rights.js";
import { capitalised, figure, withNamesIsolated } from "../game/words.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { callout } from "../ui/states.js";

/** @import { Reading } from "../api/files.js" */
/** @import { ImportWarning } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @typedef {{ amend: (change: Reading) => void, chooseEncoding: () => void, headingOf: (column: string) => string | undefined }} Fixes */

/** @type {Record<string, { headline: string, fix: (fixes: Fixes) => Child }>} */
const KINDS = {
  encoding_guessed: {
    headline: "Is this spelt right?",
    fix: ({ chooseEncoding }) => button("Choose the encoding", chooseEncoding),
  },
  money_ignored: {
    headline: "Purses stay as they are",
    fix: ({ amend }) =>
      may("rewards")
        ? button("Use the file’s amounts", () => amend({ setsMoney: true }))
        : advice("Only someone who may give rewards can change them."),
  },
  possible_rename: {
    headline: "A new hunter, or a new username?",
    fix: ({ amend }) => button("Rename instead", () => amend({ matchesIds: true })),
  },
  member_left_out: {
    headline: "Members lose their place",
    fix: ({ amend, headingOf }) => [
      advice("To keep them in, add a row for each with that party, or give the new party another name."),
      button("Leave all parties as they are", () => amend({ columns: new Map([[headingOf("party") ?? "party", ""]]) })),
    ],
  },
  row_ignored: {
    headline: "Rows are skipped",
    fix: () => advice("To post one anew, empty its state and its external_id."),
  },
  no_external_id: {
    headline: "A second import would post these again",
    fix: () => advice("To be able to edit them from this file, add a column external_id, different in each row."),
  },
  looks_blank: {
    headline: "Was this meant to be blank?",
    fix: () => advice("If so, empty the cell and choose the file again."),
  },
};

/** @param {string} text */
function advice(text) {
  return h("p", "advice", text);
}

/**
 * @param {ImportWarning[]} warnings
 * @param {Fixes} [fixes] Without them it is too late to fix anything.
 */
export function warningList(warnings, fixes) {
  return [...new Set(warnings.map(({ code }) => code))].map((code) => {
    const alike = warnings.filter((warning) => warning.code === code);
    // The server may add kinds of warning at any time.
    const kind = KINDS[code];
    const headline = kind?.headline ?? capitalised(code.replaceAll("_", " "));
    const note = callout(
      "warning",
      h("strong", {}, headline),
      h("ul", {}, alike.map(warningLine)),
      fixes && kind?.fix(fixes),
    );
    return h("div", { class: "warnings", role: "group", "aria-label": headline }, note);
  });
}

/** @param {ImportWarning} warning */
function warningLine({ row, message }) {
  return h("li", {}, row && `Row ${figure(row)}: `, withNamesIsolated(message));
}
