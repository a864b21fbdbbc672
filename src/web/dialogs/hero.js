import { api } from "../api/client.js";
import { portrait } from "../art/portraits.js";
import { POTION_SIZES } from "../game/gear.js";
import { capitalised, figure } from "../game/words.js";
import { confirmDialog, formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { choiceField, fieldRow, numberField } from "../ui/fields.js";
import { callout } from "../ui/states.js";

/** @import { HeroClass } from "../api/types.js" */

/** @type {[HeroClass, string][]} */
const CLASSES = [
  ["archer", "Learns fastest"],
  ["warrior", "Grows toughest"],
  ["mage", "Heals by magic"],
];

/**
 * @param {number} id The hunter.
 * @param {boolean} overwrite
 */
export function createHero(id, overwrite) {
  const heroClass = choiceField({
    name: "class",
    label: "Class",
    options: CLASSES.map(([name, gift]) => [
      name,
      [portrait(name), h("strong", {}, capitalised(name)), h("small", {}, gift)],
    ]),
  });
  formDialog(overwrite ? "Replace this hero?" : "Create a hero", {
    content: [
      overwrite && callout("warning", "The present hero is lost for good, with every level and potion."),
      heroClass.element,
    ],
    submitLabel: overwrite ? "Replace hero" : "Create hero",
    tone: overwrite ? "danger" : "primary",
    async submit() {
      const hero = await api.post("/hunters/{id}/hero", { path: { id }, body: { class: heroClass.read(), overwrite } });
      return `A new ${capitalised(hero.class)} steps forward.`;
    },
  });
}

/** @param {number} id */
export function damageHero(id) {
  askAmount("Deal damage", "A hero left with no health faints, and is gone for good.", async (amount) => {
    const { hero } = await api.post("/hunters/{id}/hero/damage", { path: { id }, body: { amount } });
    return hero
      ? `The hero has ${figure(hero.health)} health left.`
      : "The hero has fainted. This hunter will need a new one.";
  });
}

/** @param {number} id */
export function giveExperience(id) {
  askAmount("Give experience", "One gift raises a hero by one level at most.", async (amount) => {
    const outcome = await api.post("/hunters/{id}/hero/experience", { path: { id }, body: { amount } });
    return outcome.leveled_up
      ? `The hero has reached level ${figure(outcome.hero.level)}!`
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
  const hero = await api.get("/hunters/{id}/hero", { path: { id } });
  const level = changedNumber("level", "Level", hero.level);
  const experience = changedNumber("experience", "Experience", hero.experience);
  const health = changedNumber("health", "Health", hero.health);
  const maxHealth = changedNumber("max_health", "Max health", hero.max_health);
  const bonus = changedNumber("bonus_exp", "Bonus experience", hero.bonus_exp, 0.1);
  const healRate = changedNumber("heal_rate", "Heal rate", hero.heal_rate);
  const potions = POTION_SIZES.map((size) =>
    changedNumber(`inventory.${size}`, `${capitalised(size)} potions`, hero.inventory[size]),
  );
  formDialog("Edit hero", {
    content: [
      fieldRow(level, experience),
      fieldRow(health, maxHealth),
      bonus.element,
      healRate.element,
      fieldRow(...potions),
    ],
    submitLabel: "Save changes",
    async submit() {
      const [small, medium, large] = potions.map((field) => field.read());
      const body = {
        level: level.read(),
        experience: experience.read(),
        health: health.read(),
        max_health: maxHealth.read(),
        bonus_exp: bonus.read(),
        heal_rate: healRate.read(),
        inventory: { small, medium, large },
      };
      await api.patch("/hunters/{id}/hero", { path: { id }, body });
      return "The hero is saved.";
    },
  });
}

/**
 * Reads as undefined unless it was changed, so that an edit does not undo what the hunter did meanwhile.
 * @param {string} name
 * @param {string} label
 * @param {number | null | undefined} value A number that the hero's class lacks hides the field.
 * @param {number} [step]
 */
function changedNumber(name, label, value, step) {
  const { element, read } = numberField({ name, label, value, step, required: true });
  element.hidden = typeof value !== "number";
  return { element, read: () => (element.hidden || read() === value ? undefined : read()) };
}

/** @param {number} id */
export function deleteHero(id) {
  confirmDialog(
    "Delete this hero?",
    "Every level and potion is lost. The hunter keeps their gear and may create a new hero.",
    {
      submitLabel: "Delete",
      submit: () => api.delete("/hunters/{id}/hero", { path: { id } }),
    },
  );
}
