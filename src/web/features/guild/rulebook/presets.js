import { api, getTagged } from "../../../core/api/client.js";
import { isSame } from "../../../core/api/conditional-write.js";
import { hasCode } from "../../../core/api/problem.js";
import { guildSlug } from "../../../core/auth/sign-in.js";
import { capitalised } from "../../../core/format/text.js";
import { rulebook } from "../../../core/rulebook.js";
import { button } from "../../../ui/buttons.js";
import { openDialog } from "../../../ui/dialog.js";
import { h } from "../../../ui/dom.js";
import { icon } from "../../../ui/icons.js";
import { buttonRow, link, panel, tag } from "../../../ui/layout.js";
import { live } from "../../../ui/live.js";
import { PRESET_CHOSEN_KEY } from "../../auth/setup-screen.js";
import { editRulebook } from "./editor.js";
import { reviewRulebook, saveRulebook } from "./review.js";

/** @import { Preset } from "../../../core/api/types.js" */

const PICTURES = /** @type {const} */ ({ classic: "sword", tabletop: "book", community: "party" });

/** For the Overview. It shows nothing once the guild has a hunter or a quest. */
export function presetOffer() {
  let isBegun = false;
  const offer = live({
    quiet: true,
    follows: /^(hunter|quest)\.created/,
    async load() {
      isBegun ||= (await api.get("/hunters", { query: { limit: 1 } })).items.length > 0;
      isBegun ||= (await api.get("/quests", { query: { state: "any", limit: 1 } })).items.length > 0;
      return isBegun ? null : loadPresets();
    },
    render: (presets) => presets && offerOf(presets),
  });
  offer.element.classList.add("preset-offer");
  return offer.element;
}

/** A preset says nothing of where the guild is, so each takes the guild's own time zone. */
async function loadPresets() {
  const { items } = await api.get("/rulebooks");
  return items.map((preset) => ({ ...preset, rulebook: { ...preset.rulebook, time_zone: rulebook().time_zone } }));
}

/** @param {Preset[]} presets */
function offerOf(presets) {
  const inPlay = presets.find(isInPlay);
  const changeOptions = [" You can change any rule, at any time, in the ", link("#/rulebook", "rulebook"), "."];
  if (inPlay?.key === "classic" && localStorage.getItem(PRESET_CHOSEN_KEY) !== guildSlug) {
    return panel("Choose your game", [
      h("p", "soft", "Which is nearest to yours?", changeOptions),
      presetList(presets, adopt),
    ]);
  }
  return panel(
    inPlay ? `Your game: ${capitalised(inPlay.key)}` : "Your game",
    h("p", "soft", inPlay?.description ?? "The guild plays by rules of its own.", changeOptions),
    button("Choose another", choosePreset),
  );
}

export async function choosePreset() {
  const presets = await loadPresets();
  openDialog("Start from a preset", () => presetList(presets, review), { wide: true });
}

/**
 * @param {Preset[]} presets
 * @param {(preset: Preset) => Promise<void>} choose
 */
function presetList(presets, choose) {
  const card = (/** @type {Preset} */ preset) =>
    h(
      "li",
      { "data-key": preset.key },
      h("h3", {}, icon(PICTURES[preset.key] ?? "book"), capitalised(preset.key)),
      h("p", {}, preset.description),
      buttonRow(
        isInPlay(preset)
          ? tag("In play", "good")
          : button(`Play ${preset.key}`, () => choose(preset), { tone: "primary" }),
      ),
    );
  return h("ul", "presets", presets.map(card));
}

/** @param {Preset} preset */
function isInPlay(preset) {
  return isSame(preset.rulebook, rulebook());
}

/** @param {Preset} preset */
function review({ rulebook: draft }) {
  return reviewRulebook(draft, { adjust: () => editRulebook(draft) });
}

/**
 * Skips the review for an empty guild whose rulebook is unchanged, since nothing can be lost.
 * @param {Preset} preset
 */
async function adopt(preset) {
  const { value, etag } = await getTagged("/guild/rulebook");
  if (!isSame(value, rulebook())) return review(preset);
  await saveRulebook(preset.rulebook, etag).catch((error) =>
    hasCode(error, "rulebook_conflict") ? review(preset) : Promise.reject(error),
  );
}
