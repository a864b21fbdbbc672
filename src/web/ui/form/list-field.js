import { button } from "../buttons.js";
import { h, setChildren } from "../dom.js";
import { buttonRow } from "../layout.js";
import { collapsible } from "./collapsible.js";

/** @import { Child } from "../dom.js" */
/** @import { Field } from "./fields.js" */

/**
 * An editable, ordered list whose entries are collapsible sections.
 * @template T
 * @param {object} list
 * @param {string} list.noun
 * @param {T[]} list.values
 * @param {number} [list.least]
 * @param {number} list.most
 * @param {(value: T, index: number, isLast: boolean) => Field<T>} list.fieldsOf
 * @param {(value: T) => [title: string, detail: Child]} list.summarise
 * @param {(values: T[]) => T} list.next What a new one starts as.
 * @returns {Field<T[]> & { redraw: (adjust?: (values: T[]) => T[]) => void }}
 */
export function listField({ noun, values, least = 1, most, fieldsOf, summarise, next }) {
  const element = h("div", "collapsibles");
  /** @type {{ section: HTMLDetailsElement, read: () => T }[]} */
  let entries = [];
  const read = () => entries.map((entry) => entry.read());
  const snapshot = () => entries.map((entry) => ({ value: entry.read(), open: entry.section.open }));

  /**
   * Field names contain the index, so the whole list is rebuilt.
   * @param {{ value: T, open: boolean }[]} items
   */
  function draw(items) {
    entries = items.map(({ value, open }, index) => entryOf(value, open, index, items.length));
    const add = () => rearrange([...snapshot(), { value: next(read()), open: true }], items.length);
    setChildren(
      element,
      entries.map((entry) => entry.section),
      buttonRow(button(`Add a ${noun}`, add, { icon: "plus", disabled: items.length >= most })),
    );
  }

  /**
   * @param {{ value: T, open: boolean }[]} items
   * @param {number} focused
   */
  function rearrange(items, focused) {
    draw(items);
    element.dispatchEvent(new Event("input", { bubbles: true }));
    entries[focused]?.section.querySelector("summary")?.focus();
  }

  /**
   * @param {T} value
   * @param {boolean} open
   * @param {number} index
   * @param {number} length
   */
  function entryOf(value, open, index, length) {
    const fields = fieldsOf(value, index, index === length - 1);
    /** @returns {[string, Child]} */
    function summary() {
      const [title, detail] = summarise(fields.read());
      return [title || `New ${noun}`, detail];
    }
    function moveUp() {
      const items = snapshot();
      rearrange(items.toSpliced(index - 1, 2, ...items.slice(index - 1, index + 1).reverse()), index - 1);
    }
    const remove = () => rearrange(snapshot().toSpliced(index, 1), Math.max(0, index - 1));
    const tools = buttonRow(
      index > 0 && button("Move up", moveUp),
      length > least && button(`Remove this ${noun}`, remove, { icon: "trash" }),
    );
    return { section: collapsible(summary, [fields.element, tools], open), read: fields.read };
  }

  draw(values.map((value) => ({ value, open: false })));
  return {
    element,
    read,
    redraw: (adjust = (same) => same) =>
      draw(adjust(read()).map((value, index) => ({ value, open: entries[index]?.section.open ?? false }))),
  };
}
