import { powerWord, rankName, rankTitle } from "../../../core/format/terms.js";
import { optionsOf } from "../../../core/format/text.js";
import { RARITIES } from "../../../core/ranks.js";
import { ranks } from "../../../core/rulebook.js";
import { h } from "../../../ui/dom.js";
import {
  choiceField,
  fieldRow,
  moneyField,
  numberField,
  orNull,
  selectField,
  textField,
} from "../../../ui/form/fields.js";
import { icon } from "../../../ui/icons.js";
import { questTypes } from "../quest.js";

/** @import { Objective } from "../../../core/api/types.js" */

/**
 * The fields of a quest's objective. Only those of the chosen type are shown.
 * @param {() => string} readTitle
 * @param {Objective} [saved]
 */
export function objectiveFields(readTitle, saved) {
  const herb = saved?.type === "gathering" ? saved : undefined;
  const goods = saved?.type === "escort" ? saved : undefined;
  const monster = saved?.type === "subjugation" ? saved : undefined;
  const custom = saved?.type === "custom" ? saved : undefined;
  // A quest that became available again may have a type or rank that the current rulebook lacks.
  const types = [...new Set([...questTypes(), ...(saved ? [saved.type] : [])])];
  const rankKeys = new Set([...ranks().map(({ key }) => key), ...(custom ? [custom.rank] : [])]);

  const type = choiceField({
    name: "objective.type",
    label: "Type",
    value: saved?.type,
    options: optionsOf(types).map(([value, label]) => [value, [icon(value), label]]),
  });
  type.element.hidden = types.length === 1;
  const nameField = (/** @type {string} */ label, /** @type {Objective | undefined} */ from) =>
    textField({ name: "objective.name", label, required: true, value: from?.name });
  const names = {
    gathering: nameField("Herb", herb),
    escort: nameField("Goods", goods),
    subjugation: nameField("Monster", monster),
    custom: textField({
      name: "objective.name",
      label: "Goal",
      value: custom?.name === readTitle() ? "" : custom?.name,
      hint: "Leave blank to use the title.",
    }),
  };
  const rarity = selectField({
    name: "objective.rarity",
    label: "Rarity",
    options: optionsOf(RARITIES),
    value: herb?.rarity,
  });
  const value = numberField({ name: "objective.value", label: "Value", value: herb?.value, hint: "Optional." });
  const price = moneyField({
    name: "objective.price_coppers",
    label: "Price of the goods",
    value: goods?.price_coppers,
  });
  const destination = textField({
    name: "objective.destination",
    label: "Destination",
    value: goods?.destination,
    hint: "Optional.",
  });
  const power = numberField({
    name: "objective.power",
    label: `Monster ${powerWord()}`,
    required: true,
    value: monster?.power,
  });
  const rank = selectField({
    name: "objective.rank",
    label: "Rank",
    options: [...rankKeys].map((key) => [key, rankTitle(rankName(key))]),
    value: custom?.rank,
  });
  const kind = textField({ name: "objective.kind", label: "Kind", value: custom?.kind, hint: "Optional, like Heist." });

  const groups = {
    gathering: h("div", "form", fieldRow(names.gathering, rarity, value)),
    escort: h("div", "form", fieldRow(names.escort, destination), price.element),
    subjugation: h("div", "form", fieldRow(names.subjugation, power)),
    custom: h("div", "form", names.custom.element, fieldRow(rank, kind)),
  };
  const showChosen = () => {
    for (const [name, group] of Object.entries(groups)) group.hidden = name !== type.read();
  };
  type.element.addEventListener("input", showChosen);
  showChosen();

  /** @returns {Objective} */
  function read() {
    const chosen = type.read();
    const name = names[chosen].read();
    if (chosen === "custom")
      return { type: chosen, name: name.trim() || readTitle(), rank: rank.read(), kind: kind.read().trim() || null };
    if (chosen === "gathering") return { type: chosen, name, rarity: rarity.read(), value: orNull(value.read()) };
    if (chosen === "subjugation") return { type: chosen, name, power: power.read() };
    return { type: chosen, name, price_coppers: price.read() ?? 0, destination: destination.read().trim() || null };
  }

  return {
    element: h(
      "div",
      "form",
      type.element,
      types.map((name) => groups[name]),
    ),
    read,
  };
}
