import { api, getTagged } from "../../core/api/client.js";
import { quoted } from "../../core/format/text.js";
import { formDialog } from "../../ui/dialog.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { checkField, textField } from "../../ui/form/fields.js";

/** @import { Item } from "../../core/api/types.js" */

export function addItem() {
  const { content, read } = itemFields();
  formDialog("Add an item", {
    content,
    submitLabel: "Add item",
    submit: async () => `${quoted((await api.post("/items", { body: read() })).name)} is on the list.`,
  });
}

/** @param {number} id */
export async function editItem(id) {
  const reread = () => getTagged("/items/{id}", id);
  const opened = await reread();
  editDialog("Edit item", {
    ...itemFields(opened.value),
    opened,
    reread,
    save: async (body, etag) =>
      `${quoted((await api.patch("/items/{id}", { path: { id }, body, etag })).name)} is saved.`,
  });
}

/** @param {Item} [item] */
function itemFields(item) {
  const name = textField({ name: "name", label: "Name", required: true, value: item?.name, codes: ["name_taken"] });
  const description = textField({
    name: "description",
    label: "Description",
    long: true,
    value: item?.description,
    hint: "Optional.",
  });
  const tradable = checkField({ name: "tradable", label: "May be given and traded", value: item?.tradable ?? true });
  const currency = checkField({
    name: "currency",
    label: "Is a currency",
    value: item?.currency,
    hint: "Such as gems or downtime days. It shows beside the purse, and is written as a price.",
  });
  return {
    content: [name.element, description.element, tradable.element, currency.element],
    read: () => ({
      name: name.read(),
      description: description.read().trim() || null,
      tradable: tradable.read(),
      currency: currency.read(),
    }),
  };
}
