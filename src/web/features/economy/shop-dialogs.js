import { api, getTagged } from "../../core/api/client.js";
import { bundleBody } from "../../core/format/bundles.js";
import { isolated, quoted } from "../../core/format/text.js";
import { windowText } from "../../core/format/window.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { collapsible } from "../../ui/form/collapsible.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { fieldRow, moneyField, numberField, orNull, selectField, textField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";
import { windowFields } from "../../ui/form/window-fields.js";
import { allItems, hasItems } from "./items.js";
import { lootField } from "./loot-field.js";
import { wareFields } from "./ware-fields.js";
import { ifShopItemUnchanged, limitText, wareName } from "./wares.js";

/** @import { ShopItem } from "../../core/api/types.js" */

const LIMIT_PERIODS = /** @type {const} */ ([
  ["day", "A day"],
  ["week", "A week"],
  ["month", "A month"],
  ["ever", "All time"],
]);

/** @param {number} [itemId] One of the guild's items, to start with. */
export async function stockShopItem(itemId) {
  const { read, ...layout } = await itemFields(undefined, itemId);
  formDialog("Stock an item", {
    ...layout,
    submitLabel: "Stock item",
    async submit() {
      const item = await api.post("/shop/items", { body: read() });
      return `${isolated(wareName(item.ware))} is on the shelf.`;
    },
  });
}

/** @param {number} id */
export async function editShopItem(id) {
  const reread = () => getTagged("/shop/items/{id}", id);
  const opened = await reread();
  editDialog("Edit item", {
    ...(await itemFields(opened.value)),
    opened,
    reread,
    conflictTexts: {
      ware: (now) => `ware is now another ${quoted(wareName(now.ware))}`,
      price_items: (now) => `price is now ${isolated(now.price_text)}`,
      limit: (now) => (now.limit ? `limit is now ${limitText(now.limit)}` : "limit is gone"),
    },
    async save(body, etag) {
      const item = await api.patch("/shop/items/{id}", { path: { id }, body, etag });
      return `${isolated(wareName(item.ware))} is saved.`;
    },
  });
}

/**
 * @param {ShopItem} [item]
 * @param {number} [itemId]
 */
async function itemFields(item, itemId) {
  const items = itemId || hasItems() ? await allItems() : [];
  const ware = wareFields(items, item?.ware, itemId);
  const price = moneyField({ name: "price_coppers", label: "Price", value: item?.price_coppers });
  const asked = lootField({ name: "price_items", label: "Price in items", value: item?.price_items }, items);
  const stock = numberField({
    name: "stock",
    label: "Stock",
    value: item?.stock,
    hint: "Leave blank and it never runs out.",
  });
  const terms = termsFields(item);
  const externalId = externalIdField(item);
  // A classic shop has no use for it.
  externalId.element.hidden = !items.length && !item?.external_id;

  return {
    content: [
      ware.content,
      price.element,
      items.length > 0 && asked.element,
      stock.element,
      h("div", "collapsibles", terms.element, externalId.element),
    ],
    preview: ware.preview,
    read() {
      const coppers = price.read();
      const { loot } = bundleBody({ loot: asked.read() });
      if (coppers === null && !loot.length) throw fieldError("price_coppers", "This is needed.");
      const prices = { price_coppers: coppers ?? 0, price_items: loot };
      return {
        ware: ware.read(),
        ...prices,
        stock: orNull(stock.read()),
        ...terms.read(),
        external_id: externalId.read(),
      };
    },
  };
}

/** @param {ShopItem} [item] */
function termsFields(item) {
  const count = numberField({ name: "limit limit.count", label: "Limit for each hunter", value: item?.limit?.count });
  const per = selectField({
    name: "limit.per",
    label: "Counted over",
    options: LIMIT_PERIODS,
    value: item?.limit?.per,
  });
  const times = windowFields(item);
  const read = () => ({
    limit: Number.isNaN(count.read()) ? null : { count: count.read(), per: per.read() },
    ...times.read(),
  });
  /** @returns {[string, string]} */
  function summarise() {
    const terms = read();
    const parts = [terms.limit && limitText(terms.limit), windowText(terms)];
    return ["Limit and dates", parts.filter(Boolean).join(" · ") || "none"];
  }
  return { element: collapsible(summarise, [fieldRow(count, per), times.element]), read };
}

/** @param {ShopItem} [item] */
function externalIdField(item) {
  const field = textField({
    name: "external_id",
    label: "External id",
    value: item?.external_id,
    codes: ["external_id_taken"],
    hint: "Optional. A game or a bot can name this listing by it.",
  });
  const read = () => field.read().trim() || null;
  return { element: collapsible(() => ["For programs", isolated(read() ?? "no external id")], field.element), read };
}

/** @param {ShopItem} item */
export function deleteShopItem(item) {
  confirmDialog(
    `Stop selling ${quoted(wareName(item.ware))}?`,
    "Its price and stock are gone. Hunters keep what they have already bought.",
    {
      submitLabel: "Delete",
      submit: () =>
        ifShopItemUnchanged(item, { checksPrice: false }, (etag) =>
          api.delete("/shop/items/{id}", { path: { id: item.id }, etag }),
        ),
    },
  );
}
