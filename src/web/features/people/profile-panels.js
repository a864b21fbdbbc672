import { api } from "../../core/api/client.js";
import { playedCharacter } from "../../core/auth/character.js";
import { permissionsText } from "../../core/auth/permissions.js";
import { powerText, powerWord, rankTitle, renownText, renownWord } from "../../core/format/terms.js";
import { capitalised, numberText } from "../../core/format/text.js";
import { renownAt } from "../../core/ranks.js";
import { countsRenown, rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { buttonRow, facts, panel } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { empty } from "../../ui/states.js";
import { unlinkButton } from "../discord/unlink-button.js";
import { profileFacts } from "./character-profile.js";
import { standingOf } from "./own-characters.js";
import { partyCard } from "./party-card.js";
import { leaveParty } from "./party-membership.js";

/** @import { Hunter } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

/**
 * @param {number} id
 * @param {...Child} actions
 */
export function profilePanel(id, ...actions) {
  const profile = live({
    follows: /^(hunter\.|award\.|quest\.(completed|amended))/,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => [
      h(
        "div",
        "identity",
        rankSeal(hunter.rank, "large"),
        h("div", {}, h("h3", {}, hunter.name), h("p", "soft", `${rankTitle(hunter.rank_name)} hunter`)),
      ),
      facts([
        // A player signs in with their own, whichever character they play.
        ["Username", id !== playedCharacter() && hunter.username],
        [capitalised(powerWord()), numberText(hunter.power)],
        [capitalised(renownWord()), (countsRenown() || hunter.renown > 0) && numberText(hunter.renown)],
        ...profileFacts(hunter.profile),
        ["Gender", hunter.gender],
        ["Age", hunter.age],
        ["Officer", hunter.permissions.length > 0 && permissionsText(hunter.permissions)],
        ["Standing", standingOf(hunter)],
        ["Note", !hunter.retired && hunter.note],
      ]),
      growth(hunter),
      unlinkButton(hunter),
    ],
  });
  return panel("Guild card", profile.element, ...actions);
}

/**
 * Progress towards the next power, in a guild where renown determines power.
 * @param {Hunter} hunter
 */
export function growth({ power, renown, next_power_at: goal }) {
  if (!rulebook().renown_for_power) return null;
  if (typeof goal !== "number") return h("p", "soft", `${capitalised(powerText(power))} is the highest there is.`);
  const start = renownAt(power);
  return h(
    "label",
    "progress growth",
    h("span", {}, h("strong", {}, renownText(goal - renown)), ` to ${powerText(power + 1)}`),
    h("progress", { value: renown - start, max: goal - start }),
  );
}

/**
 * @param {number} id The hunter.
 * @param {boolean} asOfficer
 * @param {...Child} actions
 */
export function partyPanel(id, asOfficer, ...actions) {
  const playersFormParties = rulebook().party.formed_by_players;
  const mayLeave = playersFormParties && !asOfficer;
  const party = live({
    follows: /^(party|hunter)\./,
    async load() {
      const hunter = await api.get("/hunters/{id}", { path: { id } });
      return hunter.party && api.get("/parties/{id}", { path: { id: hunter.party.id } });
    },
    render: (found) =>
      found
        ? [
            ...partyCard(found, asOfficer),
            mayLeave && buttonRow(button("Leave party", () => leaveParty(found.id, id), { icon: "door" })),
          ]
        : empty(
            "party",
            "In no party",
            playersFormParties ? "Members ask each other into one." : "The Guild Master forms parties.",
          ),
  });
  return panel("Party", party.element, ...actions);
}
