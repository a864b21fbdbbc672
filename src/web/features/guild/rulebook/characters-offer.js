// Offers characters and proposals to a campaign whose rulebook has none.

import { api } from "../../../core/api/client.js";
import { guildSlug } from "../../../core/auth/sign-in.js";
import { rulebook } from "../../../core/rulebook.js";
import { button } from "../../../ui/buttons.js";
import { h } from "../../../ui/dom.js";
import { panel } from "../../../ui/layout.js";
import { hasSessions } from "../../quest/session/sessions.js";
import { editRulebook } from "./editor.js";
import { reviewRulebook } from "./review.js";

/** For the Overview, until it is declined. The rulebook's page keeps offering it. */
export function charactersOffer() {
  const key = `guildhall.characters-declined.${guildSlug}`;
  const isCampaign = hasSessions() && rulebook().quest_types.includes("custom");
  if (rulebook().characters || !isCampaign || localStorage.getItem(key)) return null;
  const offer = panel(
    "Let players keep their own characters",
    h("p", "soft", "They make up to three, each with a class, an ancestry and a sheet link, and you approve them."),
    button("Turn on characters", turnOnCharacters, { tone: "primary" }),
    button("Not now", () => (localStorage.setItem(key, "yes"), offer.remove())),
  );
  return offer;
}

export async function turnOnCharacters() {
  const { items } = await api.get("/rulebooks");
  const draft = { ...rulebook(), characters: items.find(({ key }) => key === "tabletop")?.rulebook.characters };
  return reviewRulebook(draft, { basis: rulebook(), adjust: () => editRulebook(draft) });
}
