// Fields whose values are found by searching: hunters, or quests.

import { button } from "../buttons.js";
import { h, setChildren } from "../dom.js";
import { rows } from "../layout.js";
import { picker } from "../picker.js";
import { grouped } from "./fields.js";

/** @import { Row } from "../layout.js" */
/** @import { Search } from "../picker.js" */
/** @import { Field, Spec } from "./fields.js" */

/**
 * The search is hidden when no more can be chosen.
 * @template {{ id: number }} T
 * @param {Spec & { most: number, value?: T[] }} spec
 * @param {Search<T>} source
 * @param {(item: T) => Row & { title: string }} describe
 * @param {(item: T) => boolean} isAllowed
 * @returns {Field<T[]>}
 */
export function pickerField({ most, value = [], ...spec }, source, describe, isAllowed) {
  let chosen = value;
  const list = h("div", { tabindex: -1 });
  const search = picker({
    ...source,
    describe(item) {
      const row = describe(item);
      const disabled = !isAllowed(item) || chosen.some(({ id }) => id === item.id);
      return { ...row, end: button("Choose", () => choose([...chosen, item]), { about: row.title, disabled }) };
    },
  });

  /** @param {T} item */
  function chosenRow(item) {
    const row = describe(item);
    const remove = () => choose(chosen.filter((other) => other !== item));
    return { ...row, end: button("Remove", remove, { about: row.title }) };
  }

  function draw() {
    setChildren(list, chosen.length > 0 && rows(chosen, chosenRow));
    search.element.hidden = chosen.length >= most;
    search.redraw();
  }

  /** @param {T[]} items */
  function choose(items) {
    chosen = items;
    draw();
    list.focus({ preventScroll: true });
    list.dispatchEvent(new Event("input", { bubbles: true }));
  }

  draw();
  return { element: grouped(spec, h("div", {}, search.element, list)), read: () => chosen };
}
