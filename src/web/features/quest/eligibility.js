// Why a quest cannot be taken or joined.

import { capitalised, withNamesIsolated } from "../../core/format/text.js";
import { startTimeText } from "../../core/format/time.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { fromNow } from "../../ui/relative-time.js";

/** @import { Verdict } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

/** @param {...Child} paragraphs */
export function ineligibleNote(...paragraphs) {
  return h("div", "ineligible", icon("lock"), h("div", {}, ...paragraphs));
}

/** @param {Verdict["reasons"]} reasons */
export function reasonsText(reasons) {
  return reasons.flatMap(({ detail, available_at: time }) => [
    ` ${withNamesIsolated(capitalised(detail.replace(/\.?$/, ".")))}`,
    time && h("strong", {}, ` It can be done again from ${startTimeText(time)}, `, fromNow(time), "."),
  ]);
}
