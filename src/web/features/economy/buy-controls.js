// A listing's buttons for a hunter, or the reason why they cannot buy it.

import { api } from "../../core/api/client.js";
import { bundleBody, bundleText } from "../../core/format/bundles.js";
import { moneyText } from "../../core/format/money.js";
import { isolated, joined, numberText, quoted } from "../../core/format/text.js";
import { startTimeText } from "../../core/format/time.js";
import { isOpen } from "../../core/format/window.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { numberField } from "../../ui/form/fields.js";
import { buttonRow } from "../../ui/layout.js";
import { toast } from "../../ui/toast.js";
import { lotText } from "./currencies.js";
import { ifShopItemUnchanged, isSold, wareName } from "./wares.js";

/** @import { Item, ShopItem } from "../../core/api/types.js" */

/** @typedef {{ coppers: number, owned: Map<number, number> }} Buyer */

const MAX_BOUGHT = 1_000_000;
const MAX_DRAWS = 1000;

/**
 * @param {ShopItem} item
 * @param {Buyer} buyer
 * @param {Map<number, Item>} known
 */
export function buyControls(item, buyer, known) {
  const obstacle = obstacleTo(item, buyer, known);
  if (obstacle) return h("p", "shortfall", obstacle);
  const about = wareName(item.ware);
  const terms = [item.ware, item.price_coppers, item.price_items];
  const one = button(verbOf(item), async () => toast(await buy(item, 1)), {
    tone: "primary",
    about,
    terms,
    disabled: item.stock === 0,
  });
  const most = mostOf(item, buyer);
  const isStackable = item.ware.kind === "item" || item.ware.kind === "bundle";
  if (!isStackable || most < 2) return one;
  const several = button("Several…", () => buySeveral(item, most, known), { about });
  return buttonRow(one, several);
}

/** @param {ShopItem} item */
function verbOf({ ware, price_coppers: coppers, price_items: asked }) {
  return ware.kind === "bundle" && ware.amount_coppers > coppers && asked.length ? "Sell" : "Buy";
}

/**
 * @param {ShopItem} item
 * @param {Buyer} buyer
 * @param {Map<number, Item>} known
 */
function obstacleTo(item, buyer, known) {
  if (!isSold(item.ware.kind)) return "No longer sold";
  if (!isOpen(item)) return "Not open";
  if (item.stock === 0) return null;
  if (item.mine?.left === 0) {
    return item.mine.available_at ? `Again from ${startTimeText(item.mine.available_at)}` : "You have had your share";
  }
  const lots = item.price_items.map((lot) => ({
    ...lot,
    quantity: lot.quantity - (buyer.owned.get(lot.item_id) ?? 0),
  }));
  const short = amountsText(item.price_coppers - buyer.coppers, lots, known);
  return short && `You are ${short} short`;
}

/**
 * Those that are above 0.
 * @param {number} coppers
 * @param {ShopItem["price_items"]} lots
 * @param {Map<number, Item>} known
 */
function amountsText(coppers, lots, known) {
  const items = lots.filter((lot) => lot.quantity > 0).map((lot) => lotText(lot, known.get(lot.item_id)?.currency));
  return joined([...(coppers > 0 ? [moneyText(coppers)] : []), ...items]);
}

/**
 * @param {ShopItem} item
 * @param {Buyer} buyer
 */
function mostOf({ ware, price_coppers: coppers, price_items: asked, stock, mine }, buyer) {
  const bounds = [
    ware.kind === "bundle" && ware.rolls.length ? MAX_DRAWS : MAX_BOUGHT,
    stock ?? Infinity,
    mine?.left ?? Infinity,
    coppers ? buyer.coppers / coppers : Infinity,
    ...asked.map((lot) => (buyer.owned.get(lot.item_id) ?? 0) / lot.quantity),
  ];
  return Math.floor(Math.min(...bounds));
}

/**
 * Returns what to tell the buyer.
 * @param {ShopItem} item
 * @param {number} quantity
 */
async function buy(item, quantity) {
  const body = {
    quantity,
    price_coppers: item.price_coppers,
    price_items: bundleBody({ loot: item.price_items }).loot,
  };
  const receipt = await ifShopItemUnchanged(item, { checksPrice: true }, (etag) =>
    api.post("/shop/items/{id}/buy", { path: { id: item.id }, body, etag }),
  );
  const isOneThing = item.ware.kind !== "bundle" && quantity === 1;
  const got = isOneThing ? `${isolated(wareName(item.ware))} is yours.` : `You got ${bundleText(receipt.received)}.`;
  return item.price_coppers ? `${got} You have ${receipt.money_text} left.` : got;
}

/**
 * @param {ShopItem} item
 * @param {number} most
 * @param {Map<number, Item>} known
 */
function buySeveral(item, most, known) {
  const quantity = numberField({
    name: "quantity",
    label: "How many",
    required: true,
    value: 2,
    hint: `Up to ${numberText(most)}.`,
    codes: ["limit_reached", "out_of_stock", "insufficient_funds", "not_enough_items"],
  });
  const summary = h("p");
  const { ware } = item;
  formDialog(`${verbOf(item)} several: ${quoted(wareName(ware))}`, {
    content: quantity.element,
    summary,
    preview() {
      const times = quantity.read() || 0;
      const lots = item.price_items.map((lot) => ({ ...lot, quantity: lot.quantity * times }));
      const gain = ware.kind === "bundle" ? ware.amount_coppers * times : 0;
      const price = amountsText(item.price_coppers * times, lots, known) || "nothing";
      setChildren(summary, `You pay ${price}`, gain > 0 && `, and get ${moneyText(gain)}`, ".");
    },
    submitLabel: verbOf(item),
    submit: () => buy(item, quantity.read()),
  });
}
