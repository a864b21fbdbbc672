// Why a quest cannot be taken or joined.

import { api } from "../../core/api/client.js";
import { capitalised, withNamesIsolated } from "../../core/format/text.js";
import { startTimeText } from "../../core/format/time.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { fromNow } from "../../ui/relative-time.js";

/** @import { Quest, Verdict } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

/** The reasons that come from what a hunter has completed, or has not. */
export const COMPLETION_CODES = ["already_done", "prerequisite_missing"];

/**
 * @param {Quest} quest
 * @param {number} [actAs]
 */
export function eligibilityOf({ id }, actAs) {
  return api.get("/quests/{id}/eligibility", { path: { id }, actAs });
}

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
