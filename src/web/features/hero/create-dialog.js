import { api } from "../../core/api/client.js";
import { capitalised } from "../../core/format/text.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { choiceField } from "../../ui/form/fields.js";
import { callout } from "../../ui/states.js";
import { ifHeroUnchanged } from "./if-unchanged.js";
import { portrait } from "./portraits.js";

/** @import { Hero, HeroClass } from "../../core/api/types.js" */

/** @type {[HeroClass, string][]} */
const CLASSES = [
  ["archer", "Learns fastest"],
  ["warrior", "Grows toughest"],
  ["mage", "Heals by magic"],
];

/**
 * @param {number} id The hunter.
 * @param {Hero} [replaced]
 */
export function createHero(id, replaced) {
  const overwrite = replaced !== undefined;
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
      const body = { class: heroClass.read(), overwrite };
      const create = (/** @type {string | undefined} */ etag) =>
        api.post("/hunters/{id}/hero", { path: { id }, body, etag });
      const hero = await (replaced ? ifHeroUnchanged(id, replaced, ["level"], create) : create(undefined));
      return `A new ${capitalised(hero.class)} steps forward.`;
    },
  });
}
