import { allPages, api } from "../../core/api/client.js";
import { isolated, numberText } from "../../core/format/text.js";
import { h } from "../../ui/dom.js";
import { grouped } from "../../ui/form/fields.js";

/** @import { Bundle } from "../../core/format/bundles.js" */
/** @import { Field, Spec } from "../../ui/form/fields.js" */

/** @typedef {{ id: number, name: string, owned?: number }} Choice */
/** @typedef {Bundle["loot"]} Loot */

const MOST_STACKS = 20;

// The placeholder id of an item that is created when the form is sent.
const NEW_ITEM_ID = 0;

/**
 * A line for each item, and a blank one for the next. With `allowsNew`, what it reads goes through `createNewItems`.
 * @param {Spec & { value?: Loot, allowsNew?: boolean }} spec
 * @param {Choice[]} items
 * @returns {Field<Loot>}
 */
export function lootField({ value = [], allowsNew, ...spec }, items) {
  const list = h("div", "stacks");
  const most = allowsNew ? MOST_STACKS : Math.min(items.length, MOST_STACKS);
  /** @type {{ select: HTMLSelectElement, quantity: HTMLInputElement, newName: HTMLInputElement }[]} */
  const lines = [];

  /** @param {Loot[number]} [stack] */
  function addLine(stack) {
    const place = lines.length + 1;
    const options = items.map(({ id, name, owned }) =>
      h(
        "option",
        { value: id, selected: id === stack?.item_id },
        isolated(name),
        owned !== undefined && ` (you have ${numberText(owned)})`,
      ),
    );
    const select = h(
      "select",
      { "aria-label": `Item ${place}` },
      h("option", { value: "" }, "No item"),
      allowsNew && h("option", { value: NEW_ITEM_ID }, "A new item…"),
      options,
    );
    const quantity = h("input", {
      type: "number",
      inputmode: "numeric",
      value: stack?.quantity ?? 1,
      required: true,
      disabled: !stack,
      "aria-label": `Quantity ${place}`,
    });
    const newName = h("input", {
      class: "new-item",
      required: true,
      hidden: true,
      maxlength: 120,
      pattern: ".*\\S.*",
      dir: "auto",
      placeholder: "Its name",
      "aria-label": `Name of new item ${place}`,
    });
    select.addEventListener("input", () => {
      quantity.disabled = !select.value;
      newName.hidden = select.value !== String(NEW_ITEM_ID);
      offerAnother();
    });
    lines.push({ select, quantity, newName });
    list.append(select, quantity, ...(allowsNew ? [newName] : []));
  }

  function offerAnother() {
    if (lines.every((line) => line.select.value) && lines.length < most) addLine();
  }

  value.forEach(addLine);
  offerAnother();
  return {
    element: grouped(spec, list),
    read: () =>
      lines.flatMap(({ select, quantity, newName }) => {
        const choices = [...items, { id: NEW_ITEM_ID, name: newName.value.trim() || "a new item" }];
        const item = choices.find(({ id }) => String(id) === select.value);
        return item ? { item_id: item.id, name: item.name, quantity: quantity.valueAsNumber } : [];
      }),
  };
}

/**
 * Creates the loot's new items. An existing item with the same name is reused, as happens when a form
 * is resent or two hunters get the same new item.
 * @param {Loot} loot
 * @returns {Promise<Loot>}
 */
export async function createNewItems(loot) {
  const made = [];
  for (const stack of loot) {
    made.push(stack.item_id === NEW_ITEM_ID ? { ...stack, item_id: (await findOrCreateItem(stack.name)).id } : stack);
  }
  return made;
}

/** @param {string} name */
async function findOrCreateItem(name) {
  const alike = await allPages((query) => api.get("/items", { query: { ...query, q: name } }));
  return alike.find((item) => item.name.toLowerCase() === name.toLowerCase()) ?? api.post("/items", { body: { name } });
}
