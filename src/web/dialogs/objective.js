import { icon } from "../art/icons.js";
import { QUEST_TYPES } from "../game/quests.js";
import { rules } from "../game/rules.js";
import { optionsOf } from "../game/words.js";
import { h } from "../ui/dom.js";
import { choiceField, fieldRow, moneyField, numberField, orNull, selectField, textField } from "../ui/fields.js";

/** @import { Objective } from "../api/types.js" */

/**
 * The fields of a quest's objective. Only those of the chosen type are shown.
 * @param {Objective} [saved]
 */
export function objectiveFields(saved) {
  const herb = saved?.type === "gathering" ? saved : undefined;
  const goods = saved?.type === "escort" ? saved : undefined;
  const monster = saved?.type === "subjugation" ? saved : undefined;

  const type = choiceField({
    name: "objective.type",
    label: "Type",
    value: saved?.type,
    options: QUEST_TYPES.map(([value, label]) => [value, [icon(value), label]]),
  });
  const nameField = (/** @type {string} */ label, /** @type {Objective | undefined} */ from) =>
    textField({ name: "objective.name", label, required: true, value: from?.name });
  const names = {
    gathering: nameField("Herb", herb),
    escort: nameField("Goods", goods),
    subjugation: nameField("Monster", monster),
  };
  const rarities = optionsOf(
    rules()
      .quest_ranks.map((row) => row.herb_rarity)
      .reverse(),
  );
  const rarity = selectField({ name: "objective.rarity", label: "Rarity", options: rarities, value: herb?.rarity });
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
  const power = numberField({ name: "objective.power", label: "Monster power", required: true, value: monster?.power });

  const groups = {
    gathering: h("div", "form", fieldRow(names.gathering, rarity, value)),
    escort: h("div", "form", fieldRow(names.escort, destination), price.element),
    subjugation: h("div", "form", fieldRow(names.subjugation, power)),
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
    if (chosen === "gathering") return { type: chosen, name, rarity: rarity.read(), value: orNull(value.read()) };
    if (chosen === "subjugation") return { type: chosen, name, power: power.read() };
    return { type: chosen, name, price_coppers: price.read() ?? 0, destination: destination.read().trim() || null };
  }

  return { element: h("div", "form", type.element, Object.values(groups)), read };
}
