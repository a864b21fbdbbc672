import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { mayReward, mayUseHeroAndGear } from "../../core/auth/current-user.js";
import { capitalised, numberText } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { buttonRow, columns, facts, panel, rows } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { live } from "../../ui/live.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { createHero } from "./create-dialog.js";
import { POTION_SIZES } from "./gear.js";
import { experienceToLevel, loadHeroRules, potionHealing } from "./hero-rules.js";
import { ifHeroUnchanged } from "./if-unchanged.js";
import { flask, portrait } from "./portraits.js";

/** @import { Hero, PotionSize } from "../../core/api/types.js" */

const damageHero = lazyAction(() => import("./hero-dialogs.js"), "damageHero");
const deleteHero = lazyAction(() => import("./hero-dialogs.js"), "deleteHero");
const editHero = lazyAction(() => import("./hero-dialogs.js"), "editHero");
const giveExperience = lazyAction(() => import("./hero-dialogs.js"), "giveExperience");

/**
 * @param {number} id The hunter.
 * @param {boolean} asOfficer
 */
export function heroPanels(id, asOfficer) {
  const panels = live({
    follows: /^(hero\.|quest\.(completed|amended)|shop\.purchased)/,
    load: () =>
      Promise.all([api.get("/hunters/{id}/hero", { path: { id } }).catch(nullOn("no_hero")), loadHeroRules()]),
    render: ([hero]) =>
      hero ? columns(summary(id, hero, asOfficer), potionsPanel(id, hero), "wide-first") : noHero(id),
  });
  return panels.element;
}

/** @param {number} id */
function noHero(id) {
  const create = mayUseHeroAndGear(id) && button("Create a hero", () => createHero(id), { tone: "primary" });
  return h(
    "div",
    "panel",
    empty("sword", "No hero yet", "A hero gains experience from every completed quest.", create),
  );
}

/**
 * @param {number} id
 * @param {Hero} hero
 * @param {boolean} asOfficer
 */
function summary(id, hero, asOfficer) {
  const magicHeal = async () =>
    reportHealth(
      "Magic heal used",
      await ifHeroUnchanged(id, hero, [], (etag) => api.post("/hunters/{id}/hero/magic-heal", { path: { id }, etag })),
    );
  return h(
    "section",
    { class: "panel hero", "aria-label": "Hero", "data-key": "hero" },
    h("div", "frame", portrait(hero.class)),
    h(
      "div",
      "stack",
      h("h2", {}, `Level ${numberText(hero.level)} ${capitalised(hero.class)}`),
      meter("Health", hero.health, hero.max_health),
      meter("Experience", hero.experience, experienceToLevel()),
      facts([
        ["Bonus experience", typeof hero.bonus_exp === "number" && `+${numberText(Math.round(hero.bonus_exp * 100))}%`],
        ["Heal rate", hero.heal_rate],
      ]),
      mayUseHeroAndGear(id) &&
        buttonRow(
          hero.class === "mage" && button("Magic heal", magicHeal, { tone: "primary", icon: "spark", repeats: true }),
          asOfficer &&
            mayReward(id) && [
              button("Deal damage", () => damageHero(id, hero), { icon: "sword" }),
              button("Give experience", () => giveExperience(id, hero), { icon: "book" }),
              button("Edit hero", () => editHero(id), { icon: "quill" }),
            ],
          button("Replace hero", () => createHero(id, hero)),
          asOfficer &&
            mayReward(id) &&
            button("Delete hero", () => deleteHero(id, hero), { tone: "bare", icon: "trash" }),
        ),
    ),
  );
}

/**
 * @param {string} label
 * @param {number} value
 * @param {number} max
 */
function meter(label, value, max) {
  const range = { "aria-valuemin": 0, "aria-valuenow": value, "aria-valuemax": max };
  return h(
    "div",
    `meter ${label.toLowerCase()}`,
    h("p", {}, h("strong", {}, label), `${numberText(value)} / ${numberText(max)}`),
    h(
      "div",
      { class: "track", role: "meter", "aria-label": label, ...range },
      h("div", { class: "fill", "--part": value / max }),
    ),
  );
}

/**
 * @param {number} id
 * @param {Hero} hero
 */
function potionsPanel(id, hero) {
  const drink = async (/** @type {PotionSize} */ size) =>
    reportHealth(
      "Potion consumed",
      await ifHeroUnchanged(id, hero, [], (etag) =>
        api.post("/hunters/{id}/hero/potion", { path: { id }, body: { size }, etag }),
      ),
    );
  const potions = rows([...POTION_SIZES], (size) => ({
    key: size,
    lead: h("div", hero.inventory[size] ? "item-picture small" : "item-picture small spent", flask(size)),
    title: `${capitalised(size)} potion`,
    detail: `Heals ${potionHealing(size)} · ${numberText(hero.inventory[size])} left`,
    end:
      mayUseHeroAndGear(id) &&
      button("Drink", () => drink(size), { about: `${size} potion`, disabled: !hero.inventory[size] }),
  }));
  const warning = hero.health === hero.max_health && h("p", "hint", "At full health, a potion heals nothing.");
  return panel("Potions", [potions, warning]);
}

/**
 * @param {string} what
 * @param {Hero} hero
 */
function reportHealth(what, hero) {
  toast(`${what}. Health is ${numberText(hero.health)} of ${numberText(hero.max_health)}.`);
}
