import { allPages, api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { moneyText } from "../../core/format/money.js";
import { capitalised, joined, numberText } from "../../core/format/text.js";
import { windowText } from "../../core/format/window.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { description } from "../../ui/description.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { buttonRow, pageHead } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { loadHeroRules, potionHealing } from "../hero/hero-rules.js";
import { flask } from "../hero/portraits.js";
import { buyControls } from "./buy-controls.js";
import { lotText } from "./currencies.js";
import { allItems, hasItems } from "./items.js";
import { AFFECTS_MONEY } from "./purse.js";
import { chanceText, isSold, limitText, WARE_KINDS, wareName } from "./wares.js";

/** @import { Item, ShopItem } from "../../core/api/types.js" */
/** @import { Buyer } from "./buy-controls.js" */

const deleteShopItem = lazyAction(() => import("./shop-dialogs.js"), "deleteShopItem");
const editShopItem = lazyAction(() => import("./shop-dialogs.js"), "editShopItem");
const stockShopItem = lazyAction(() => import("./shop-dialogs.js"), "stockShopItem");

/** @param {number | null} hunterId Null for the Guild Master. */
export function shopScreen(hunterId) {
  const kinds = WARE_KINDS.filter((kind) => kind !== "bundle" && isSold(kind));
  const goods = joined(kinds.map((kind) => (kind === "gear" ? kind : `${kind}s`))) || "bundles";
  const shelves = paged({
    follows: new RegExp(`${AFFECTS_MONEY.source}|^(shop|item|import)\\.`),
    async load(cursor) {
      const [page, buyer] = await Promise.all([
        api.get("/shop/items", { query: { cursor, limit: 20 } }),
        hunterId === null ? null : loadBuyer(hunterId),
        loadHeroRules(),
      ]);
      const namesItems = (/** @type {ShopItem} */ { ware, price_items: asked }) =>
        asked.length || ["item", "bundle"].includes(ware.kind);
      const known = new Map((page.items.some(namesItems) ? await allItems() : []).map((goods) => [goods.id, goods]));
      return { ...page, items: page.items.map((item) => ({ item, buyer, known })) };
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

/** @param {{ item: ShopItem, buyer: Buyer | null, known: Map<number, Item> }} offer */
function wareCard({ item, buyer, known }) {
  const { ware, stock } = item;
  const name = wareName(ware);
  const [picture, effect] = portrayal(ware, known);
  const supply = typeof stock === "number" && h("span", "stock", stock ? `${numberText(stock)} left` : "Sold out");
  return h(
    "li",
    // Others' purchases are private, so no event tells of the stock. Nor does one tell of a new period.
    {
      class: "ware",
      "data-key": item.id,
      "data-polled": typeof stock === "number" || Boolean(item.mine?.available_at),
    },
    h("div", stock === 0 ? "item-picture spent" : "item-picture", picture, supply),
    h("h2", {}, name),
    h("div", "soft", effect),
    termsLines(item),
    h(
      "p",
      "price",
      // Items alone could be read as what it gives.
      item.price_items.length > 0 && h("span", "terms", "Costs "),
      (item.price_coppers > 0 || !item.price_items.length) && coins(item.price_coppers),
      item.price_items.map((lot) => h("span", "currency", lotText(lot, known.get(lot.item_id)?.currency))),
    ),
    buyer && buyControls(item, buyer, known),
    may("rewards") &&
      buttonRow(
        button("Edit", () => editShopItem(item.id), { about: name }),
        button("Delete", () => deleteShopItem(item), { tone: "bare", icon: "trash", about: name }),
      ),
  );
}

/** @param {number} id */
async function loadBuyer(id) {
  const [hunter, bag] = await Promise.all([
    api.get("/hunters/{id}", { path: { id } }),
    hasItems() ? allPages((query) => api.get("/hunters/{id}/items", { path: { id }, query })) : [],
  ]);
  return { coppers: hunter.money_coppers, owned: new Map(bag.map((lot) => [lot.item_id, lot.quantity])) };
}

/**
 * A ware's picture, and what it is.
 * @param {ShopItem["ware"]} ware
 * @param {Map<number, Item>} known
 */
function portrayal(ware, known) {
  if (ware.kind === "potion") return [flask(ware.size), `Heals ${potionHealing(ware.size)}`];
  if (ware.kind === "gear") return [icon(ware.slot), `${capitalised(ware.slot)} · Defense ${numberText(ware.defense)}`];
  if (ware.kind === "item") {
    const goods = known.get(ware.item_id);
    return [icon("bag"), goods?.description ? description(ware.name, goods) : "Goes in the bag"];
  }
  const text = (/** @type {ShopItem["price_items"][number]} */ lot) => lotText(lot, known.get(lot.item_id)?.currency);
  const certain = joined([...(ware.amount_coppers ? [moneyText(ware.amount_coppers)] : []), ...ware.loot.map(text)]);
  if (!ware.rolls.length) return [icon(ware.loot.length ? "bag" : "purse"), `Gives ${certain}`];
  const odds = ware.rolls.map((roll) => h("li", {}, text(roll), " ", h("strong", {}, chanceText(roll.chance))));
  return [icon("spark"), [certain ? `Gives ${certain}, and one of:` : "Gives one of:", h("ul", "odds", odds)]];
}

/** @param {ShopItem} item */
function termsLines({ limit, mine, ...item }) {
  const left = mine && mine.left > 0 && mine.left !== limit?.count ? ` · ${numberText(mine.left)} left for you` : "";
  const lines = [limit && `Limit: ${limitText(limit)}${left}`, windowText(item)];
  return lines.filter(Boolean).map((line) => h("p", "terms", line));
}
