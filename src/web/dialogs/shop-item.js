import { api } from "../api/client.js";
import { POTION_SIZES, wareName } from "../game/gear.js";
import { optionsOf } from "../game/words.js";
import { confirmDialog, formDialog } from "../ui/dialog.js";
import { choiceField, moneyField, numberField, orNull, selectField } from "../ui/fields.js";
import { fieldError } from "../ui/form.js";
import { pieceFields } from "./gear.js";

/** @import { ShopItem } from "../api/types.js" */

/** @param {ShopItem} [item] Without one, a new item is stocked. */
export function editShopItem(item) {
  const saved = item?.ware;
  const kind = choiceField({
    name: "ware.kind",
    label: "Ware",
    options: optionsOf(["potion", "gear"]),
    value: saved?.kind,
  });
  const size = selectField({
    name: "ware.size",
    label: "Size",
    options: optionsOf(POTION_SIZES),
    value: saved?.kind === "potion" ? saved.size : null,
  });
  const piece = pieceFields("ware.", saved?.kind === "gear" ? saved : undefined);
  const price = moneyField({ name: "price_coppers", label: "Price", value: item?.price_coppers });
  const stock = numberField({
    name: "stock",
    label: "Stock",
    value: item?.stock,
    hint: "Leave blank and it never runs out.",
  });

  formDialog(item ? "Edit item" : "Stock an item", {
    content: [kind.element, size.element, piece.element, price.element, stock.element],
    preview() {
      size.element.hidden = kind.read() !== "potion";
      piece.element.hidden = kind.read() !== "gear";
    },
    submitLabel: item ? "Save changes" : "Stock item",
    async submit() {
      const coppers = price.read();
      if (coppers === null) throw fieldError("price_coppers", "This is needed.");
      /** @type {ShopItem["ware"]} */
      const ware = kind.read() === "potion" ? { kind: "potion", size: size.read() } : { kind: "gear", ...piece.read() };
      const body = { ware, price_coppers: coppers, stock: orNull(stock.read()) };
      if (!item) return `${wareName((await api.post("/shop/items", { body })).ware)} is on the shelf.`;
      // Sending an untouched stock would put back whatever was sold while this form was open.
      const changes = { ...body, stock: body.stock === item.stock ? undefined : body.stock };
      return `${wareName((await api.patch("/shop/items/{id}", { path: { id: item.id }, body: changes })).ware)} is saved.`;
    },
  });
}

/** @param {ShopItem} item */
export function deleteShopItem(item) {
  confirmDialog(`Stop selling “${wareName(item.ware)}”?`, "Hunters keep what they have already bought.", {
    submitLabel: "Delete",
    submit: () => api.delete("/shop/items/{id}", { path: { id: item.id } }),
  });
}
