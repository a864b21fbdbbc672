import { api, getTagged } from "../../core/api/client.js";
import { capitalised, numberText } from "../../core/format/text.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { fieldRow, numberField } from "../../ui/form/fields.js";
import { POTION_SIZES } from "./gear.js";
import { ifHeroUnchanged } from "./if-unchanged.js";

/** @import { Hero } from "../../core/api/types.js" */

/**
 * @param {number} id
 * @param {Hero} seen
 */
export function damageHero(id, seen) {
  askAmount("Deal damage", "A hero left with no health faints, and is gone for good.", async (amount) => {
    const { hero } = await ifHeroUnchanged(id, seen, ["health"], (etag) =>
      api.post("/hunters/{id}/hero/damage", { path: { id }, body: { amount }, etag }),
    );
    return hero
      ? `The hero has ${numberText(hero.health)} health left.`
      : "The hero has fainted. This hunter will need a new one.";
  });
}

/**
 * @param {number} id
 * @param {Hero} seen
 */
export function giveExperience(id, seen) {
  askAmount("Give experience", "One gift raises a hero by one level at most.", async (amount) => {
    const outcome = await ifHeroUnchanged(id, seen, [], (etag) =>
      api.post("/hunters/{id}/hero/experience", { path: { id }, body: { amount }, etag }),
    );
    return outcome.leveled_up
      ? `The hero has reached level ${numberText(outcome.hero.level)}!`
      : "The hero has gained experience.";
  });
}

/**
 * @param {string} title
 * @param {string} hint
 * @param {(amount: number) => Promise<string>} apply
 */
function askAmount(title, hint, apply) {
  const amount = numberField({ name: "amount", label: "Amount", required: true, hint });
  formDialog(title, { content: amount.element, submitLabel: title, submit: () => apply(amount.read()) });
}

/** @param {number} id */
export async function editHero(id) {
  const reread = () => getTagged("/hunters/{id}/hero", id);
  const opened = await reread();
  const hero = opened.value;
  const level = statField("level", "Level", hero.level);
  const experience = statField("experience", "Experience", hero.experience);
  const health = statField("health", "Health", hero.health);
  const maxHealth = statField("max_health", "Max health", hero.max_health);
  const bonus = statField("bonus_exp", "Bonus experience", hero.bonus_exp, 0.1);
  const healRate = statField("heal_rate", "Heal rate", hero.heal_rate);
  const potions = POTION_SIZES.map((size) =>
    statField(`inventory.${size}`, `${capitalised(size)} potions`, hero.inventory[size]),
  );
  editDialog("Edit hero", {
    content: [
      fieldRow(level, experience),
      fieldRow(health, maxHealth),
      bonus.element,
      healRate.element,
      fieldRow(...potions),
    ],
    opened,
    reread,
    read() {
      const [small, medium, large] = potions.map((field) => field.read());
      return {
        level: level.read(),
        experience: experience.read(),
        health: health.read(),
        max_health: maxHealth.read(),
        bonus_exp: bonus.read(),
        heal_rate: healRate.read(),
        inventory: { small, medium, large },
      };
    },
    async save(body, etag) {
      await api.patch("/hunters/{id}/hero", { path: { id }, body, etag });
      return "The hero is saved.";
    },
  });
}

/**
 * @param {string} name
 * @param {string} label
 * @param {number | null | undefined} value A number that the hero's class lacks hides the field.
 * @param {number} [step]
 */
function statField(name, label, value, step) {
  const { element, read } = numberField({ name, label, value, step, required: true });
  element.hidden = typeof value !== "number";
  return { element, read: () => (element.hidden ? undefined : read()) };
}

/**
 * @param {number} id
 * @param {Hero} seen
 */
export function deleteHero(id, seen) {
  confirmDialog(
    "Delete this hero?",
    "Every level and potion is lost. The hunter keeps their gear and may create a new hero.",
    {
      submitLabel: "Delete",
      submit: () =>
        ifHeroUnchanged(id, seen, ["level"], (etag) => api.delete("/hunters/{id}/hero", { path: { id }, etag })),
    },
  );
}
