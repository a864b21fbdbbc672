import { isolated, numberText, splitList } from "../../../core/format/text.js";
import { h } from "../../../ui/dom.js";
import { checkField, fieldRow, numberField, textField } from "../../../ui/form/fields.js";
import { listField } from "../../../ui/form/list-field.js";

/** @import { Coin } from "../../../core/api/types.js" */

const MAX_COINS = 6;

/** @param {Coin[]} values */
export function currencyFields(values) {
  return listField({
    noun: "coin",
    values,
    most: MAX_COINS,
    fieldsOf: coinFields,
    summarise: ({ name, coppers, shown }) => [
      isolated(name),
      [coppers > 0 && `worth ${numberText(coppers)}`, !shown && "only read"].filter(Boolean).join(" · "),
    ],
    next: () => ({ name: "", plural: "", symbols: [], coppers: 1, shown: true }),
  });
}

/**
 * The shown coins, or null if some amount could not be written in them.
 * @param {Coin[]} currency
 */
export function usableCoins(currency) {
  const shown = currency.filter((coin) => coin.shown);
  const isFalling = shown.every(
    ({ name, coppers }, index) => name && Number.isInteger(coppers) && coppers > (shown[index + 1]?.coppers ?? 0),
  );
  return isFalling && shown.at(-1)?.coppers === 1 ? shown : null;
}

/**
 * @param {Coin} coin
 * @param {number} index
 * @param {boolean} isLast The last coin is worth 1, and is always written.
 */
function coinFields(coin, index, isLast) {
  const at = `currency.${index}`;
  const name = textField({ name: `${at}.name`, label: "Name", required: true, value: coin.name });
  const plural = textField({
    name: `${at}.plural`,
    label: "Plural",
    value: coin.plural === coin.name ? "" : coin.plural,
    hint: "Blank if the same.",
  });
  const worth = numberField({
    name: `${at}.coppers`,
    label: "Worth",
    required: true,
    value: coin.coppers,
    hint: "In the last coin.",
  });
  const spellings = coin.symbols.join(", ");
  const symbols = textField({
    name: `${at}.symbols`,
    label: "Other spellings",
    value: spellings,
    hint: "For spreadsheets, with commas between.",
  });
  const shown = checkField({ name: `${at}.shown`, label: "Write amounts in this coin", value: coin.shown || isLast });
  shown.element.hidden = isLast;
  worth.element.hidden = isLast && coin.coppers === 1;
  return {
    element: h("div", "form", fieldRow(name, plural, worth, symbols), shown.element),
    read: () => ({
      name: name.read(),
      plural: plural.read().trim() || name.read(),
      // A spelling from a file may itself hold a comma.
      symbols: symbols.read() === spellings ? coin.symbols : splitList(symbols.read(), ","),
      coppers: worth.read(),
      shown: shown.read(),
    }),
  };
}
