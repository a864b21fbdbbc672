import { api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { moneyText } from "../../core/format/money.js";
import { capitalised, isolated, joined, numberText } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { description } from "../../ui/description.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { buttonRow, pageHead } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { loadHeroRules, potionHealing } from "../hero/hero-rules.js";
import { flask } from "../hero/portraits.js";
import { allItems } from "./items.js";
import { AFFECTS_MONEY } from "./purse.js";
import { ifShopItemUnchanged, isSold, WARE_KINDS, wareName } from "./wares.js";

/** @import { Hunter, Item, ShopItem } from "../../core/api/types.js" */

const deleteShopItem = lazyAction(() => import("./shop-dialogs.js"), "deleteShopItem");
const editShopItem = lazyAction(() => import("./shop-dialogs.js"), "editShopItem");
const stockShopItem = lazyAction(() => import("./shop-dialogs.js"), "stockShopItem");

/** @param {number | null} hunterId Null for the Guild Master. */
export function shopScreen(hunterId) {
  const goods = joined(WARE_KINDS.filter(isSold).map((kind) => (kind === "gear" ? kind : `${kind}s`)));
  const shelves = paged({
    follows: new RegExp(`${AFFECTS_MONEY.source}|^(shop|item)\\.`),
    async load(cursor) {
      const [page, buyer] = await Promise.all([
        api.get("/shop/items", { query: { cursor, limit: 20 } }),
        hunterId === null ? null : api.get("/hunters/{id}", { path: { id: hunterId } }),
        loadHeroRules(),
      ]);
      const known = page.items.some(({ ware }) => ware.kind === "item") ? await allItems() : [];
      const goodsOf = (/** @type {ShopItem} */ { ware }) =>
        known.find(({ id }) => ware.kind === "item" && id === ware.item_id);
      return { ...page, items: page.items.map((item) => ({ item, buyer, goods: goodsOf(item) })) };
    },
    empty: () =>
      h("div", "panel", empty("shop", "The shelves are empty", `The Guild Master stocks them with ${goods}.`)),
    render: (items) => h("ul", "wares", items.map(wareCard)),
  });
  const stock = may("rewards") && button("Stock an item", () => stockShopItem(), { tone: "primary", icon: "plus" });
  return [
    pageHead("The guild shop", `${capitalised(goods)}. Every coin spent goes to the treasury.`, stock),
    h("div", "awning"),
    shelves.element,
  ];
}

/** @param {{ item: ShopItem, buyer: Hunter | null, goods?: Item }} offer */
function wareCard({ item, buyer, goods }) {
  const { ware, stock } = item;
  const name = wareName(ware);
  const [picture, effect] =
    ware.kind === "potion"
      ? [flask(ware.size), `Heals ${potionHealing(ware.size)}`]
      : ware.kind === "item"
        ? [icon("bag"), goods?.description ? description(name, goods) : "Goes in the bag"]
        : [icon(ware.slot), `${capitalised(ware.slot)} · Defense ${numberText(ware.defense)}`];
  const supply = typeof stock === "number" && h("span", "stock", stock ? `${numberText(stock)} left` : "Sold out");
  return h(
    "li",
    // Others' purchases are private, so no event tells of the stock.
    { class: "ware", "data-key": item.id, "data-polled": typeof stock === "number" },
    h("div", stock === 0 ? "item-picture spent" : "item-picture", picture, supply),
    h("h2", {}, name),
    h("div", "soft", effect),
    h("p", "price", coins(item.price_coppers)),
    buyer && buyControl(item, buyer),
    may("rewards") &&
      buttonRow(
        button("Edit", () => editShopItem(item.id), { about: name }),
        button("Delete", () => deleteShopItem(item), { tone: "bare", icon: "trash", about: name }),
      ),
  );
}

/**
 * @param {ShopItem} item
 * @param {Hunter} buyer
 */
function buyControl(item, buyer) {
  const name = wareName(item.ware);
  if (!isSold(item.ware.kind)) return h("p", "shortfall", "No longer sold");
  const shortfall = item.price_coppers - buyer.money_coppers;
  if (shortfall > 0 && item.stock !== 0) return h("p", "shortfall", `You are ${moneyText(shortfall)} short`);
  async function buy() {
    const call = { path: { id: item.id }, body: { price_coppers: item.price_coppers } };
    const receipt = await ifShopItemUnchanged(item, { checksPrice: true }, (etag) =>
      api.post("/shop/items/{id}/buy", { ...call, etag }),
    );
    toast(`${isolated(name)} is yours. You have ${receipt.money_text} left.`);
  }
  return button("Buy", buy, {
    tone: "primary",
    about: name,
    terms: [item.ware, item.price_coppers],
    disabled: item.stock === 0,
  });
}
