import { allPages, api } from "../../core/api/client.js";
import { isOutage } from "../../core/api/problem.js";
import { isolated, numberText } from "../../core/format/text.js";
import { frontDialogClosed } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { grouped } from "../../ui/form/fields.js";

/** @import { Bundle } from "../../core/format/bundles.js" */
/** @import { Field, Spec } from "../../ui/form/fields.js" */

/** @typedef {{ id: number, name: string, owned?: number }} Choice */
/** @typedef {Bundle["loot"]} Loot */
/** @typedef {(loot: Loot) => Promise<Loot>} CreateItems Gives the same loot, with its new items created. */

const MAX_STACKS = 20;

// The placeholder id of an item that is created when the form is sent.
const NEW_ITEM_ID = 0;

/** @type {Set<string>} The names, in lower case, of items that were made for a request which is not known to have succeeded. */
const provisional = new Set();

/**
 * A line for each item, and a blank one for the next. With `allowsNew`, what it reads goes through `withNewItems`.
 * @param {Spec & { value?: Loot, allowsNew?: boolean }} spec
 * @param {Choice[]} items
 * @returns {Field<Loot>}
 */
export function lootField({ value = [], allowsNew, ...spec }, items) {
  const list = h("div", "stacks");
  const most = allowsNew ? MAX_STACKS : Math.min(items.length, MAX_STACKS);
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
      min: 1,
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
    // Each item can be on one line only.
    const chosen = lines.map(({ select }) => select.value).filter(Number);
    for (const option of list.querySelectorAll("option")) {
      option.disabled = !option.selected && chosen.includes(option.value);
    }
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
 * Runs a dialog's request that needs new items to exist, and deletes them again if it is refused or given up.
 * @template T
 * @param {(create: CreateItems) => Promise<T>} request
 */
export async function withNewItems(request) {
  const closed = frontDialogClosed();
  /** @type {string[]} */
  const names = [];

  /**
   * An item of the same name is reused, as happens when a form is resent or two hunters get the same new item.
   * @param {string} name
   */
  async function idOf(name) {
    const key = name.toLowerCase();
    names.push(key);
    const known = await itemNamed(key);
    if (known) return known.id;
    provisional.add(key);
    try {
      return (await api.post("/items", { body: { name } })).id;
    } catch (error) {
      if (!isOutage(error)) provisional.delete(key);
      throw error;
    }
  }

  /** @type {CreateItems} */
  async function create(loot) {
    /** @type {Map<number, Loot[number]>} */
    const stacks = new Map();
    for (const stack of loot) {
      const id = stack.item_id === NEW_ITEM_ID ? await idOf(stack.name) : stack.item_id;
      stacks.set(id, { ...stack, item_id: id, quantity: stack.quantity + (stacks.get(id)?.quantity ?? 0) });
    }
    return [...stacks.values()];
  }

  try {
    const outcome = await request(create);
    for (const name of names) provisional.delete(name);
    return outcome;
  } catch (error) {
    // With no answer the request may have gone through, and its retry must name the same items.
    if (isOutage(error)) void closed.then(() => deleteProvisional(names));
    else await deleteProvisional(names);
    throw error;
  }
}

/** @param {string} name In lower case. */
async function itemNamed(name) {
  const alike = await allPages((query) => api.get("/items", { query: { ...query, q: name } }));
  return alike.find((item) => item.name.toLowerCase() === name);
}

/**
 * If an unanswered request did go through, its items are in use, and the server keeps them.
 * @param {string[]} names
 */
function deleteProvisional(names) {
  const deletions = names.map(async (name) => {
    const item = provisional.delete(name) && (await itemNamed(name));
    if (item) await api.delete("/items/{id}", { path: { id: item.id } });
  });
  return Promise.allSettled(deletions);
}
