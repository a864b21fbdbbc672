// An import's warnings, gathered by kind, each kind with its fix.

import { capitalised, numberText, withNamesIsolated } from "../../core/format/text.js";
import { h } from "../../ui/dom.js";
import { callout } from "../../ui/states.js";
import { optionButtons, withoutOptions } from "./option-buttons.js";

/** @import { ImportWarning } from "../../core/api/types.js" */
/** @import { ImportOptions } from "./requests.js" */

/** @type {Record<string, { headline: string, advice?: string }>} */
const KINDS = {
  money_ignored: { headline: "Purses stay as they are" },
  progress_ignored: { headline: "What was played stays as it is" },
  row_ignored: { headline: "Rows are skipped" },
  no_external_id: {
    headline: "The board has quests with these titles",
    advice: "To change those instead, start from an export, which has each quest’s external id.",
  },
  looks_blank: { headline: "Was this meant to be blank?", advice: "If so, empty the cell and choose the file again." },
};

/**
 * @param {ImportWarning[]} warnings
 * @param {(change: ImportOptions) => void} [changeOptions] Absent once the file has been imported.
 */
export function warningList(warnings, changeOptions) {
  return [...new Set(warnings.map(({ code }) => code))].map((code) => {
    const alike = warnings.filter((warning) => warning.code === code);
    // The server may add kinds of warning at any time.
    const kind = KINDS[code];
    const headline = kind?.headline ?? capitalised(code.replaceAll("_", " "));
    const note = callout(
      "warning",
      h("strong", {}, headline),
      h("ul", {}, alike.map(warningLine)),
      changeOptions && [kind?.advice && h("p", "advice", kind.advice), optionButtons(alike, changeOptions)],
    );
    return h("div", { class: "warnings", role: "group", "aria-label": headline }, note);
  });
}

/** @param {ImportWarning} warning */
function warningLine({ row, message }) {
  return h("li", {}, row && `Row ${numberText(row)}: `, withNamesIsolated(withoutOptions(message)));
}
