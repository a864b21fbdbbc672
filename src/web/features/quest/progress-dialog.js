import { api } from "../../core/api/client.js";
import { count, isolated, numberText, quoted } from "../../core/format/text.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { checkField, grouped, numberField, selectField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";
import { taskName, unfinishedTasks } from "./quest.js";

/** @import { Quest } from "../../core/api/types.js" */

/** @param {Quest} quest */
export function reportProgress(quest) {
  const task = selectField({
    name: "key",
    label: "Task",
    options: unfinishedTasks(quest).map((open) => [
      open.key,
      `${isolated(taskName(open))} (${numberText(open.done)} of ${numberText(open.count)})`,
    ]),
  });
  const amount = numberField({
    name: "amount",
    label: "How many more",
    value: 1,
    required: true,
    hint: "It also counts in their counter and their other quests with this key. A task’s count cannot be taken back.",
  });
  const participants = quest.hunters.map(({ id, name }) => ({
    id,
    box: checkField({ name: `hunter-${id}`, label: name, value: true }),
  }));
  const boxes = participants.map(({ box }) => box.element);
  formDialog(`Progress of ${quoted(quest.title)}`, {
    content: [
      task.element,
      amount.element,
      participants.length > 1 && grouped({ name: "hunter_ids", label: "Who did it" }, h("div", "checkboxes", boxes)),
    ],
    submitLabel: "Report",
    async submit() {
      const ids = participants.filter(({ box }) => box.read()).map(({ id }) => id);
      if (!ids.length) throw fieldError("hunter_ids", "Choose at least one.");
      const { items } = await api.post("/progress", {
        body: { hunter_ids: ids, key: task.read(), amount: amount.read() },
      });
      return items.length
        ? `Counted in ${count(items.length, "quest")}.`
        : "They no longer hold a quest with that task.";
    },
  });
}
