// A player's additional characters: the officers' panel, and the player's switcher.

import { api } from "../../core/api/client.js";
import { isMaster, may, ownHunter } from "../../core/auth/current-user.js";
import { powerText } from "../../core/format/terms.js";
import { isolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { buttonRow, link, panel, rows, tag } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { empty } from "../../ui/states.js";
import { profileLine } from "./character-profile.js";
import { play } from "./own-characters.js";

/** @import { Hunter } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

const attachCharacter = lazyAction(() => import("./account-dialogs.js"), "attachCharacter");
const detachCharacter = lazyAction(() => import("./account-dialogs.js"), "detachCharacter");
const enrolCharacter = lazyAction(() => import("./hunter-dialogs.js"), "enrolCharacter");

const AFFECTS_CHARACTERS = /^hunter\./;

// As the user, since a character may not read their player.
const hunterOf = (/** @type {number} */ id) => api.get("/hunters/{id}", { path: { id }, actAs: null });

/**
 * @param {number} id
 * @param {{ cursor?: string, limit: number }} query
 */
const charactersOf = (id, query) => api.get("/hunters/{id}/characters", { path: { id }, query, actAs: null });

/** @param {number} id */
export function charactersPanel(id) {
  const playerLine = live({
    follows: AFFECTS_CHARACTERS,
    async load() {
      const hunter = await hunterOf(id);
      return { hunter, player: hunter.player_id ? await hunterOf(hunter.player_id) : null };
    },
    render: ({ hunter, player }) =>
      player
        ? h("p", {}, "This is a character of ", link(`#/hunters/${player.id}/account`, isolated(player.name)), ".")
        : [
            h("p", "soft", "A player signs in once, and switches between themselves and these."),
            may("roster") &&
              buttonRow(
                id !== ownHunter() && button("Add a character", () => enrolCharacter(hunter), { icon: "plus" }),
                isMaster() && button("Choose from the roll", () => attachCharacter(hunter), { icon: "search" }),
              ),
          ],
  });
  const list = paged({
    follows: AFFECTS_CHARACTERS,
    load: (cursor) => charactersOf(id, { cursor, limit: 10 }),
    empty: () => empty("masks", "No further characters"),
    render: (characters) =>
      rows(characters, (character) => ({
        ...characterRow(
          character,
          may("roster") && may("act") && button("Detach", () => detachCharacter(character), { about: character.name }),
        ),
        title: link(`#/hunters/${character.id}`, character.name),
      })),
  });
  return panel("Characters", [playerLine.element, list.element]);
}

/**
 * A button that is shown only to a player with additional characters.
 * @param {number} player
 */
export function characterSwitcher(player) {
  const switcher = live({
    quiet: true,
    follows: AFFECTS_CHARACTERS,
    load: async () => (await charactersOf(player, { limit: 1 })).items.length > 0,
    render: (hasAny) =>
      hasAny && button("Switch character", () => openCharacterDialog(player), { tone: "bare", icon: "masks" }),
  });
  return switcher.element;
}

/**
 * @param {number} player
 */
function openCharacterDialog(player) {
  const choice = (/** @type {Hunter} */ hunter) =>
    hunter.id === ownHunter()
      ? tag("Playing", "good")
      : !hunter.suspended && !hunter.pending && button("Play", () => play(hunter), { about: hunter.name });
  const list = paged({
    follows: AFFECTS_CHARACTERS,
    remembered: false,
    async load(cursor) {
      const [self, page] = await Promise.all([hunterOf(player), charactersOf(player, { cursor, limit: 10 })]);
      return { ...page, items: cursor ? page.items : [self, ...page.items] };
    },
    empty: () => null,
    render: (hunters) => rows(hunters, (hunter) => characterRow(hunter, choice(hunter))),
  });
  openDialog("Whom do you play?", () => list.element);
}

/**
 * @param {Hunter} hunter
 * @param {Child} end
 */
function characterRow({ id, name, rank, power, party, retired, suspended, pending, profile }, end) {
  const detail = [
    powerText(power),
    party && ` · ${isolated(party.name)}`,
    retired && " · retired",
    suspended && " · suspended",
    pending && !retired && " · not approved yet",
    profileLine(profile),
  ];
  return { key: id, lead: rankSeal(rank, "small"), title: name, detail, end };
}
