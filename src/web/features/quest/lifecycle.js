import { api } from "../../core/api/client.js";
import { hasCode } from "../../core/api/problem.js";
import { may } from "../../core/auth/current-user.js";
import { bundleText } from "../../core/format/bundles.js";
import { moneyText } from "../../core/format/money.js";
import { renownText } from "../../core/format/terms.js";
import { count, isolated, joined, numberText, quoted } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";
import { callout } from "../../ui/states.js";
import { ifQuestUnchanged } from "./if-unchanged.js";
import { mayRun } from "./session/sessions.js";

/** @import { Quest, Settlement } from "../../core/api/types.js" */

/**
 * @param {Quest} quest
 * @param {number[]} [hunterIds] To submit it as the first of these who is not suspended, and not as oneself.
 */
export function submitQuest(quest, hunterIds = []) {
  const result = textField({
    name: "result",
    label: "Result",
    long: true,
    value: quest.result,
    hint: "Optional. What happened out there?",
  });
  formDialog(`Submit ${quoted(quest.title)}`, {
    content: [
      h(
        "p",
        {},
        quest.needs_review ? "The reward is paid once the result is approved." : "The reward is paid at once.",
      ),
      quest.note && callout("warning", "Sent back: ", quoted(quest.note)),
      result.element,
    ],
    submitLabel: "Submit result",
    async submit() {
      const body = { result: result.read().trim() || undefined };
      return settlementText(await ifQuestUnchanged(quest, (etag) => submitAs(hunterIds, quest.id, body, etag)));
    },
  });
}

/**
 * @param {number[]} hunterIds
 * @param {number} id The quest.
 * @param {{ result?: string }} body
 * @param {string} [etag]
 * @returns {Promise<Settlement>}
 */
function submitAs([actAs, ...others], id, body, etag) {
  return api.post("/quests/{id}/submit", { path: { id }, body, actAs, etag }).catch((error) => {
    if (others.length === 0 || !hasCode(error, "suspended")) throw error;
    return submitAs(others, id, body, etag);
  });
}

/**
 * @param {Quest} quest
 * @param {boolean} asOfficer
 */
export function abandonQuest(quest, asOfficer) {
  const verb = asOfficer ? "Release" : "Abandon";
  const consequence = quest.run_of ? "This run does not count" : "It goes back on the board as new";
  confirmDialog(
    `${verb} ${quoted(quest.title)}?`,
    `${consequence}, and ${quest.taken_by?.kind === "company" ? "the company" : isolated(quest.status)} is paid nothing.${quest.result || quest.tasks.length ? " Its result and progress are lost." : ""}`,
    {
      submitLabel: `${verb} quest`,
      async submit() {
        await ifQuestUnchanged(quest, (etag) => api.post("/quests/{id}/abandon", { path: { id: quest.id }, etag }));
        if (quest.run_of && location.hash === `#/quests/${quest.id}`) location.replace(`#/quests/${quest.run_of}`);
        return quest.run_of
          ? `This run of ${quoted(quest.title)} is over.`
          : `${quoted(quest.title)} is back on the board.`;
      },
    },
  );
}

/**
 * @param {Quest} quest
 * @param {string} [about] In a list.
 */
export function releaseButton(quest, about) {
  return (may("quests") || mayRun(quest)) && button("Release", () => abandonQuest(quest, true), { about });
}

/** @param {Settlement} settlement */
export function settlementText({ quest, payouts, streak_bonuses: [bonus] = [] }) {
  const [first] = payouts;
  if (!first) return `${quoted(quest.title)} now awaits review.`;
  const isShared = payouts.length > 1;
  const gains = [
    first.amount_coppers > 0 && moneyText(first.amount_coppers),
    first.renown > 0 && renownText(first.renown),
    ...first.loot.map((stack) => bundleText({ loot: [stack] })),
    !isShared && first.experience > 0 && `${numberText(first.experience)} experience`,
  ].filter((gain) => gain !== false);
  const whom = isShared ? ` to each of ${count(payouts.length, "hunter")}` : "";
  const extra = bonus && !isShared ? ` A streak of ${numberText(bonus.streak)} adds ${bundleText(bonus)}.` : "";
  return `${quoted(quest.title)} is complete${gains.length ? `: ${joined(gains)}${whom}` : ""}.${extra}`;
}
