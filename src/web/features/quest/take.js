// Taking quests, for a hunter themselves or, with `actAs`, for the Guild Master on their behalf.

import { api } from "../../core/api/client.js";
import { capitalised, isolated, quoted, withNamesIsolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { buttonRow } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { board, notice, noticeList } from "./card.js";
import { outOfReach, reasonsText } from "./eligibility.js";
import { onQuestAsSeen, questTerms } from "./if-unchanged.js";

/** @import { Eligibility, Mode, Quest, Verdict } from "../../core/api/types.js" */

const RECOMMENDED_PER_PAGE = 8;
const ABOUT_DEEDS = ["already_done", "prerequisite_missing"];

export const AFFECTS_TAKING = /^(quest|party|hunter)\./;

/**
 * @param {Quest} quest
 * @param {Mode} mode
 * @param {number} [actAs]
 */
export async function take(quest, mode, actAs) {
  const call = { path: { id: quest.id }, body: { mode }, actAs };
  const taken = await onQuestAsSeen(quest, (etag) => api.post("/quests/{id}/take", { ...call, etag }));
  toast(`${isolated(taken.status)} took ${quoted(quest.title)}.`);
}

/** @param {Quest} quest */
function takeLook(quest) {
  return { tone: /** @type {const} */ ("primary"), about: quest.title, terms: questTerms(quest) };
}

/**
 * A button for each way in which the quest can be taken, or else every reason why it cannot.
 * @param {Quest} quest
 * @param {Eligibility} eligibility
 * @param {(mode: Mode) => unknown} onTake
 */
export function takeChoices(quest, { solo, party }, onTake) {
  const hasParty = !party.reasons.some((reason) => reason.code === "not_in_party");
  if (solo.eligible || party.eligible) {
    return buttonRow(
      solo.eligible && button("Take solo", () => onTake("solo"), takeLook(quest)),
      party.eligible && button("Take with party", () => onTake("party"), takeLook(quest)),
    );
  }
  // What each member of a party has or has not done is long, and beside the point if the party is too large.
  const isTooLarge = party.reasons.some((reason) => reason.code === "too_many_hunters");
  const partyReasons = party.reasons.filter(({ code }) => !isTooLarge || !ABOUT_DEEDS.includes(code));
  const why = (/** @type {string} */ who, /** @type {Verdict["reasons"]} */ reasons) =>
    h("p", {}, h("strong", {}, who), reasonsText(reasons));
  return outOfReach(why("Alone:", solo.reasons), hasParty && why("As a party:", partyReasons));
}

/**
 * @param {string} title
 * @param {Mode} mode
 * @param {number} [actAs]
 */
export function recommendedBoard(title, mode, actAs) {
  const list = paged({
    follows: AFFECTS_TAKING,
    load: (cursor) =>
      api.get("/recommendations/{mode}", { path: { mode }, query: { cursor, limit: RECOMMENDED_PER_PAGE }, actAs }),
    empty: ({ blocked_by: blocked }) =>
      blocked
        ? empty(
            blocked.code === "not_in_party" ? "party" : "lock",
            "Nothing to take for now",
            withNamesIsolated(capitalised(blocked.detail)),
          )
        : empty("board", "Nothing suitable is posted", "New notices appear here as soon as they are pinned up."),
    render: (quests) =>
      noticeList(
        quests.map((quest) => {
          const footer = button("Take", () => take(quest, mode, actAs), takeLook(quest));
          return notice(quest, {
            share: quest.share_coppers,
            shareLabel: actAs ? "Their share" : "Your share",
            footer,
          });
        }),
      ),
  });
  return board(title, list);
}
