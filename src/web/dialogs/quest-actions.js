import { api } from "../api/client.js";
import { moneyText } from "../game/money.js";
import { count, figure } from "../game/words.js";
import { hunterPicker } from "../parts/picker.js";
import { take, takeChoices } from "../parts/taking.js";
import { button } from "../ui/buttons.js";
import { confirmDialog, formDialog, openDialog } from "../ui/dialog.js";
import { h, setChildren } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { toast } from "../ui/toast.js";

/** @import { Hunter, Quest, Settlement } from "../api/types.js" */

/**
 * @param {Quest} quest
 * @param {number} [actAs]
 */
export function submitQuest(quest, actAs) {
  const result = textField({ name: "result", label: "Result", long: true, hint: "Optional. What happened out there?" });
  formDialog(`Submit “${quest.title}”`, {
    content: [
      h(
        "p",
        {},
        quest.needs_review ? "The reward is paid once the Guild Master approves." : "The reward is paid at once.",
      ),
      result.element,
    ],
    submitLabel: "Submit result",
    async submit() {
      const body = { result: result.read().trim() || undefined };
      return settlementText(await api.post("/quests/{id}/submit", { path: { id: quest.id }, body, actAs }));
    },
  });
}

/**
 * Any member may submit for a party, so the Guild Master acts as its first.
 * @param {Quest} quest
 */
export async function submitForHolder(quest) {
  const holder = quest.taken_by;
  if (!holder?.id) return;
  const party = holder.kind === "party" && (await api.get("/parties/{id}", { path: { id: holder.id } }));
  submitQuest(quest, party ? party.members[0]?.id : holder.id);
}

/**
 * @param {Quest} quest
 * @param {boolean} asMaster
 */
export function abandonQuest(quest, asMaster) {
  const verb = asMaster ? "Release" : "Abandon";
  confirmDialog(`${verb} “${quest.title}”?`, `It goes back on the board as new, and ${quest.status} is paid nothing.`, {
    submitLabel: `${verb} quest`,
    async submit() {
      await api.post("/quests/{id}/abandon", { path: { id: quest.id } });
      return `“${quest.title}” is back on the board.`;
    },
  });
}

/** @param {Quest} quest */
export function reviewButtons(quest) {
  const approve = async () => toast(settlementText(await api.post("/quests/{id}/approve", { path: { id: quest.id } })));
  return [
    button("Approve", approve, { tone: "primary", about: quest.title }),
    button("Reject", () => rejectQuest(quest), { about: quest.title }),
  ];
}

/** @param {Quest} quest */
function rejectQuest(quest) {
  const hint = `${quest.status} keeps the quest, reads this, and may submit again.`;
  const note = textField({ name: "note", label: "Note", long: true, required: true, hint });
  formDialog(`Reject “${quest.title}”`, {
    content: note.element,
    submitLabel: "Send back",
    async submit() {
      await api.post("/quests/{id}/reject", { path: { id: quest.id }, body: { note: note.read() } });
      return `Sent back to ${quest.status}.`;
    },
  });
}

/** @param {Quest} quest */
export function takeForHunter(quest) {
  openDialog(`Take “${quest.title}” for a hunter`, (close) => {
    const choices = h("div", { class: "verdict", tabindex: -1, hidden: true });
    const choose = async (/** @type {Hunter} */ hunter) => {
      const eligibility = await api.get("/quests/{id}/eligibility", { path: { id: quest.id }, actAs: hunter.id });
      // The dialog closes first because a refusal's toast would lie behind it.
      setChildren(
        choices,
        h("h3", {}, hunter.name),
        takeChoices(quest, eligibility, (mode) => (close(), take(quest, mode, hunter.id))),
      );
      choices.hidden = false;
      choices.focus();
    };
    const picker = hunterPicker({ action: (hunter) => button("Choose", () => choose(hunter), { about: hunter.name }) });
    return [picker.element, choices];
  });
}

/** @param {Settlement} settlement */
function settlementText({ quest, payouts }) {
  const [first] = payouts;
  if (!first) return `“${quest.title}” now awaits review.`;
  const share = moneyText(first.amount_coppers);
  if (payouts.length > 1)
    return `“${quest.title}” is complete: ${share} to each of ${count(payouts.length, "hunter")}.`;
  return `“${quest.title}” is complete: ${share}${first.experience ? ` and ${figure(first.experience)} experience` : ""}.`;
}
