// Why a quest cannot be taken or joined.

import { icon } from "../art/icons.js";
import { appointmentText } from "../game/time.js";
import { capitalised, withNamesIsolated } from "../game/words.js";
import { h } from "../ui/dom.js";
import { fromNow } from "./clock.js";

/** @import { Verdict } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */

/** @param {...Child} paragraphs */
export function outOfReach(...paragraphs) {
  return h("div", "out-of-reach", icon("lock"), h("div", {}, ...paragraphs));
}

/** @param {Verdict["reasons"]} reasons */
export function reasonsText(reasons) {
  return reasons.flatMap(({ detail, available_at: time }) => [
    ` ${withNamesIsolated(capitalised(detail.replace(/\.?$/, ".")))}`,
    time && h("strong", {}, ` It can be done again from ${appointmentText(time)}, `, fromNow(time), "."),
  ]);
}
