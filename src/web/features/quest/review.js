import { api } from "../../core/api/client.js";
import { isOwn, may } from "../../core/auth/current-user.js";
import { isolated, quoted } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";
import { toast } from "../../ui/toast.js";
import { ifQuestUnchanged, questTerms } from "./if-unchanged.js";
import { settlementText } from "./lifecycle.js";

/** @import { Quest } from "../../core/api/types.js" */

/** @param {Quest} quest */
export function reviewButtons(quest) {
  if (!may("review")) return [];
  if (quest.hunters.some(({ id }) => isOwn(id))) return [h("p", "soft", "Your own: another officer reviews it.")];
  async function approve() {
    const path = { id: quest.id };
    toast(settlementText(await ifQuestUnchanged(quest, (etag) => api.post("/quests/{id}/approve", { path, etag }))));
  }
  const subject = { about: quest.title, terms: questTerms(quest) };
  return [
    button("Approve", approve, { tone: "primary", ...subject }),
    button("Reject", () => rejectQuest(quest), subject),
  ];
}

/** @param {Quest} quest */
function rejectQuest(quest) {
  const hint = `${isolated(quest.status)} keeps the quest, reads this, and may submit again.`;
  const note = textField({ name: "note", label: "Note", long: true, required: true, hint });
  formDialog(`Reject ${quoted(quest.title)}`, {
    content: note.element,
    submitLabel: "Send back",
    async submit() {
      const call = { path: { id: quest.id }, body: { note: note.read() } };
      await ifQuestUnchanged(quest, (etag) => api.post("/quests/{id}/reject", { ...call, etag }));
      return `Sent back to ${isolated(quest.status)}.`;
    },
  });
}
