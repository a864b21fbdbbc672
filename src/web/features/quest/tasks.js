import { isolated, numberText } from "../../core/format/text.js";
import { h } from "../../ui/dom.js";
import { facts } from "../../ui/layout.js";
import { taskName } from "./quest.js";

/** @import { PublicQuest, Quest } from "../../core/api/types.js" */

/**
 * A quest's tasks and, once it is taken, their progress. An automatic quest shows the viewer's own.
 * @param {PublicQuest & Partial<Quest>} quest
 */
export function taskList({ tasks: shared, state, automatic, mine }) {
  const own = automatic && mine;
  const tasks = own ? own.tasks : shared;
  if (!tasks.length) return null;
  if (state === "available" && !own)
    return facts(tasks.map((task) => [isolated(taskName(task)), `× ${numberText(task.count)}`]));
  const isCounting = (state === "taken" || Boolean(own)) && tasks.some(({ done, count }) => done < count);
  return h(
    "div",
    { class: "tasks", "data-polled": isCounting },
    tasks.map((task) =>
      h(
        "label",
        "progress growth",
        h(
          "span",
          {},
          isolated(taskName(task)),
          " ",
          h("strong", {}, `${numberText(task.done)} of ${numberText(task.count)}`),
        ),
        h("progress", { value: task.done, max: task.count }),
      ),
    ),
  );
}
