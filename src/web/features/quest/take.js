// Taking quests, for a hunter themselves or, with `actAs`, for an officer on their behalf.

import { api } from "../../core/api/client.js";
import { capitalised, isolated, quoted, withNamesIsolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { buttonRow } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { automaticFooter, claimButton } from "./automatic.js";
import { board, cardList, questCard } from "./card.js";
import { COMPLETION_CODES, ineligibleNote, reasonsText } from "./eligibility.js";
import { ifQuestUnchanged, questTerms } from "./if-unchanged.js";
import { AFFECTS_QUESTS } from "./quest.js";

/** @import { Eligibility, Mode, Quest, Verdict } from "../../core/api/types.js" */

const RECOMMENDED_PER_PAGE = 8;

/**
 * @param {Quest} quest
 * @param {Mode} mode
 * @param {number} [actAs]
 */
export async function take(quest, mode, actAs) {
  const call = { path: { id: quest.id }, body: { mode }, actAs };
  const taken = await ifQuestUnchanged(quest, (etag) => api.post("/quests/{id}/take", { ...call, etag }));
  toast(`${isolated(taken.status)} took ${quoted(quest.title)}.`);
}

/**
 * Whether all that it asks is to come back each day, week or month.
 * @param {Quest} quest
 */
function isCheckIn(quest) {
  return quest.streak_bonus.length > 0 && quest.tasks.length === 0 && !quest.needs_review;
}

/** @param {Quest} quest */
function takeButtonOptions(quest) {
  return { tone: /** @type {const} */ ("primary"), about: quest.title, terms: questTerms(quest) };
}

/**
 * A button for each way in which the quest can be taken, or else every reason why it cannot.
 * @param {Quest} quest
 * @param {Eligibility} eligibility
 * @param {(mode: Mode) => unknown} onTake
 */
export function takeButtons(quest, { solo, party }, onTake) {
  if (quest.automatic) return automaticFooter(quest, solo);
  const hasParty = !party.reasons.some((reason) => reason.code === "not_in_party");
  if (solo.eligible || party.eligible) {
    return buttonRow(
      solo.eligible && button("Take solo", () => onTake("solo"), takeButtonOptions(quest)),
      party.eligible && button("Take with party", () => onTake("party"), takeButtonOptions(quest)),
    );
  }
  // Each member's completions make a long list, which is irrelevant if the party is too large anyway.
  const isTooLarge = party.reasons.some((reason) => reason.code === "too_many_hunters");
  const partyReasons = party.reasons.filter(({ code }) => !isTooLarge || !COMPLETION_CODES.includes(code));
  const why = (/** @type {string} */ who, /** @type {Verdict["reasons"]} */ reasons) =>
    h("p", {}, h("strong", {}, who), reasonsText(reasons));
  return ineligibleNote(why("Alone:", solo.reasons), hasParty && why("As a party:", partyReasons));
}

/**
 * @param {string} title
 * @param {Mode} mode
 * @param {number} [actAs]
 */
export function recommendedBoard(title, mode, actAs) {
  const list = paged({
    follows: AFFECTS_QUESTS,
    load: (cursor) =>
      api.get("/recommendations/{mode}", { path: { mode }, query: { cursor, limit: RECOMMENDED_PER_PAGE }, actAs }),
    empty: ({ blocked_by: blocked }) =>
      blocked
        ? h(
            "div",
            { "data-empty": blocked.code },
            empty(
              blocked.code === "not_in_party" ? "party" : "lock",
              "Nothing to take for now",
              withNamesIsolated(capitalised(blocked.detail)),
            ),
          )
        : h(
            "div",
            { "data-empty": "nothing_posted" },
            empty("board", "Nothing suitable is posted", "New notices appear here as soon as they are pinned up."),
          ),
    render: (quests) =>
      cardList(
        quests.map((quest) => {
          const footer =
            mode === "solo" && isCheckIn(quest)
              ? claimButton(quest, actAs)
              : button("Take", () => take(quest, mode, actAs), takeButtonOptions(quest));
          return questCard(quest, {
            share: quest.share_coppers,
            shareLabel: actAs ? "Their share" : "Your share",
            footer,
          });
        }),
      ),
  });
  return board(title, list);
}
