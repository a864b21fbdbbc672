// Fields whose values are found by searching: hunters, or quests.

import { api } from "../api/client.js";
import { seal } from "../art/seal.js";
import { powerText } from "../game/terms.js";
import { button } from "../ui/buttons.js";
import { h, setChildren } from "../ui/dom.js";
import { grouped } from "../ui/fields.js";
import { rows } from "../ui/layout.js";
import { picker } from "./picker.js";

/** @import { Card } from "../api/types.js" */
/** @import { Field, Spec } from "../ui/fields.js" */
/** @import { Row } from "../ui/layout.js" */
/** @import { Search } from "./picker.js" */

/**
 * The search folds away when no more can be chosen.
 * @template {{ id: number }} T
 * @param {Spec & { most: number, value?: T[] }} spec
 * @param {Search<T>} source
 * @param {(item: T) => Row & { title: string }} describe
 * @param {(item: T) => boolean} isAllowed
 * @returns {Field<T[]>}
 */
export function chosenField({ most, value = [], ...spec }, source, describe, isAllowed) {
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

/** @type {Search<Card>} */
export const MEMBER_SEARCH = {
  label: "Find a hunter",
  follows: /^hunter\./,
  isRanked: false,
  load: ({ search: q, cursor }) => api.get("/members", { query: { q, cursor, limit: 4 } }),
};

/** @param {Spec & { most: number, except: number | null }} spec */
export function huntersField({ except, ...spec }) {
  return chosenField(spec, MEMBER_SEARCH, cardRow, (card) => card.id !== except);
}

/** @param {Card} card */
export function cardRow({ id, rank, name, power }) {
  return { key: id, lead: seal(rank, "small"), title: name, detail: powerText(power) };
}
