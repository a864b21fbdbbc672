import { getTagged } from "../../core/api/client.js";
import { isSame, writeIfUnchanged } from "../../core/api/conditional-write.js";
import { moneyText } from "../../core/format/money.js";
import { capitalised, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { hasItems } from "./items.js";

/** @import { ShopItem } from "../../core/api/types.js" */
/** @import { Write } from "../../core/api/conditional-write.js" */

export const WARE_KINDS = /** @type {const} */ (["potion", "gear", "item"]);

/** @param {ShopItem["ware"]} ware */
export function wareName(ware) {
  return ware.kind === "potion" ? `${capitalised(ware.size)} potion` : ware.name;
}

/**
 * Whether the rulebook has a use for this kind of ware.
 * @param {ShopItem["ware"]["kind"]} kind
 */
export function isSold(kind) {
  return { potion: rulebook().heroes, gear: rulebook().gear, item: hasItems() }[kind];
}

/**
 * @template R
 * @param {ShopItem} item
 * @param {{ checksPrice: boolean }} stakes
 * @param {Write<R>} write
 */
export function ifShopItemUnchanged(item, { checksPrice }, write) {
  const name = quoted(wareName(item.ware));
  /** @param {ShopItem | null} now */
  function describeChange(now) {
    if (!now) return `${name} is no longer sold`;
    if (!isSame(now.ware, item.ware)) return `${name} has been replaced by another ware`;
    return (
      checksPrice && now.price_coppers !== item.price_coppers && `${name} now costs ${moneyText(now.price_coppers)}`
    );
  }
  return writeIfUnchanged(item, { read: () => getTagged("/shop/items/{id}", item.id), describeChange, write });
}
