import { getTagged } from "../../core/api/client.js";
import { isSame, writeIfUnchanged } from "../../core/api/conditional-write.js";
import { capitalised, isolated, numberText, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { hasItems } from "./items.js";

/** @import { ShopItem } from "../../core/api/types.js" */
/** @import { Write } from "../../core/api/conditional-write.js" */

export const WARE_KINDS = /** @type {const} */ (["potion", "gear", "item", "bundle"]);

/** @param {ShopItem["ware"]} ware */
export function wareName(ware) {
  return ware.kind === "potion" ? `${capitalised(ware.size)} potion` : ware.name;
}

const percentages = new Intl.NumberFormat(undefined, { style: "percent", maximumSignificantDigits: 4 });

/** @param {number} chance From 0 to 1. */
export function chanceText(chance) {
  return percentages.format(chance);
}

/** @param {NonNullable<ShopItem["limit"]>} limit */
export function limitText({ count, per }) {
  return `${numberText(count)} ${per === "ever" ? "for each hunter" : `a ${per}`}`;
}

/**
 * Whether the rulebook has a use for this kind of ware.
 * @param {ShopItem["ware"]["kind"]} kind
 */
export function isSold(kind) {
  return { potion: rulebook().heroes, gear: rulebook().gear, item: hasItems(), bundle: true }[kind];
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
    const isRepriced = !isSame([now.price_coppers, now.price_items], [item.price_coppers, item.price_items]);
    return checksPrice && isRepriced && `${name} now costs ${isolated(now.price_text)}`;
  }
  return writeIfUnchanged(item, { read: () => getTagged("/shop/items/{id}", item.id), describeChange, write });
}
