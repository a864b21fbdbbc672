import { api, getTagged } from "../../core/api/client.js";
import { isolated, optionsOf, quoted } from "../../core/format/text.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { choiceField, moneyField, numberField, orNull, selectField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";
import { pieceFields } from "../hero/gear-dialogs.js";
import { POTION_SIZES } from "../hero/gear.js";
import { allItems, hasItems } from "./items.js";
import { ifShopItemUnchanged, isSold, WARE_KINDS, wareName } from "./wares.js";

/** @import { ShopItem } from "../../core/api/types.js" */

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
    conflictTexts: { ware: (now) => `ware is now another ${quoted(wareName(now.ware))}` },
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
  const saved = item?.ware;
  const kind = choiceField({
    name: "ware.kind",
    label: "Ware",
    options: optionsOf(
      WARE_KINDS.filter((sort) => (sort === "item" ? items.length > 0 : isSold(sort)) || sort === saved?.kind),
    ),
    value: itemId ? "item" : saved?.kind,
  });
  const size = selectField({
    name: "ware.size",
    label: "Size",
    options: optionsOf(POTION_SIZES),
    value: saved?.kind === "potion" ? saved.size : null,
  });
  const which = selectField({
    name: "ware.item_id",
    label: "Which item",
    options: items.map(({ id, name }) => [String(id), name]),
    value: String(saved?.kind === "item" ? saved.item_id : itemId),
  });
  const piece = pieceFields("ware.", saved?.kind === "gear" ? saved : undefined);
  const price = moneyField({ name: "price_coppers", label: "Price", value: item?.price_coppers });
  const stock = numberField({
    name: "stock",
    label: "Stock",
    value: item?.stock,
    hint: "Leave blank and it never runs out.",
  });

  return {
    content: [kind.element, size.element, which.element, piece.element, price.element, stock.element],
    preview() {
      size.element.hidden = kind.read() !== "potion";
      which.element.hidden = kind.read() !== "item";
      piece.element.hidden = kind.read() !== "gear";
    },
    read() {
      const coppers = price.read();
      if (coppers === null) throw fieldError("price_coppers", "This is needed.");
      const ware = /** @type {const} */ ({
        potion: { kind: "potion", size: size.read() },
        gear: { kind: "gear", ...piece.read() },
        item: { kind: "item", item_id: Number(which.read()) },
      })[kind.read()];
      return { ware, price_coppers: coppers, stock: orNull(stock.read()) };
    },
  };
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
