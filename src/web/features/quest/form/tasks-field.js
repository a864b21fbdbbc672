import { h } from "../../../ui/dom.js";
import { grouped } from "../../../ui/form/fields.js";

/** @import { Task } from "../../../core/api/types.js" */
/** @import { Field } from "../../../ui/form/fields.js" */

const MAX_TASKS = 10;
const LONGEST_KEY = 64;

/**
 * A line for each task, and a blank one for the next.
 * @param {Task[]} tasks
 * @returns {Field<Omit<Task, "done">[]>}
 */
export function tasksField(tasks) {
  const list = h("div", "task-lines");
  /** @type {{ label: HTMLInputElement, count: HTMLInputElement, key: HTMLInputElement }[]} */
  const lines = [];
  const filled = () => lines.filter(({ label, key }) => label.value.trim() || key.value.trim());

  /** @param {Task} [task] */
  function addLine(task) {
    const place = lines.length + 1;
    const text = { autocomplete: "off", dir: "auto" };
    const example = place === 1 ? "Like Wolves slain" : "Another task";
    const line = {
      label: h("input", { ...text, value: task?.label, placeholder: example, "aria-label": `Task ${place}` }),
      count: h("input", {
        type: "number",
        inputmode: "numeric",
        min: 1,
        value: task?.count ?? 1,
        required: true,
        "aria-label": `Count ${place}`,
      }),
      key: h("input", { ...text, value: task?.key, placeholder: "Key", "aria-label": `Key ${place}` }),
    };
    lines.push(line);
    list.append(h("div", {}, line.label, line.count, line.key));
  }

  function offerAnother() {
    for (const line of lines) line.count.disabled = !filled().includes(line);
    if (filled().length < lines.length || lines.length >= MAX_TASKS) return;
    addLine();
    offerAnother();
  }

  tasks.forEach(addLine);
  offerAnother();
  list.addEventListener("input", offerAnother);
  const hint = "An officer or a bot reports progress, by the task’s key. A blank key is the task’s name.";
  return {
    element: grouped({ name: "tasks", label: "What must be done, and how many times", hint }, list),
    read: () =>
      filled().map(({ label, count, key }) => ({
        key: key.value.trim() || [...label.value.trim()].slice(0, LONGEST_KEY).join("").trim(),
        count: count.valueAsNumber,
        label: label.value.trim() || null,
      })),
  };
}
