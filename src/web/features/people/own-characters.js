// A player's own characters, in a guild whose rulebook has them. The hunter who signs in is the first.

import { onEvents } from "../../core/api/changes.js";
import { allPages, api } from "../../core/api/client.js";
import { playCharacter, signedInPlayer } from "../../core/auth/character.js";
import { may, ownHunter } from "../../core/auth/current-user.js";
import { powerText } from "../../core/format/terms.js";
import { capitalised, count, isolated, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";
import { buttonRow, link, panel, panelIfFilled, rows, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { callout } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { profileFields, profileLine } from "./character-profile.js";

/** @import { Hunter } from "../../core/api/types.js" */

const AFFECTS_CHARACTERS = /^(hunter|party)\./;

/** @type {number | undefined} A retired character whom the player has chosen to look at. */
let revisited;

/** As the user, since a character may not read their player. The retired come last. */
async function loadCharacters() {
  const path = { id: signedInPlayer() ?? 0 };
  const [first, others] = await Promise.all([
    api.get("/hunters/{id}", { path, actAs: null }),
    allPages((query) => api.get("/hunters/{id}/characters", { path, query, actAs: null })),
  ]);
  return [first, ...others].sort((one, other) => Number(one.retired) - Number(other.retired));
}

/** @param {Hunter} character */
export function play({ id, retired }) {
  revisited = retired ? id : undefined;
  playCharacter(id);
}

/**
 * Switches to the next character when the one who is played has retired. An officer is left to choose, since their
 * permissions stay with their first.
 * @param {AbortSignal} signal
 */
export function watchRetirement(signal) {
  async function check() {
    if (signal.aborted || !rulebook().characters || ownHunter() === revisited || may("read")) return;
    // Errors are ignored: reconnecting the stream triggers another check.
    const characters = await loadCharacters().catch(() => []);
    const next = characters.find(({ retired, pending, suspended }) => !retired && !pending && !suspended);
    if (signal.aborted || !next || !characters.some(({ id, retired }) => retired && id === ownHunter())) return;
    playCharacter(next.id);
    toast(`You go on with ${isolated(next.name)}.`);
  }
  onEvents(({ type }) => /^(hunter|import)\./.test(type), check, signal);
  void check();
}

export function ownCharactersPanel() {
  const list = live({
    follows: AFFECTS_CHARACTERS,
    load: loadCharacters,
    render: (characters) => [rows(characters, characterRow), makeButton(characters)],
  });
  return panel("Your characters", list.element);
}

/** For the home screen: those who wait for approval or, once the one who is played has retired, whoever could follow. */
export function charactersToAttendTo() {
  const list = live({
    follows: AFFECTS_CHARACTERS,
    load: loadCharacters,
    render(characters) {
      const isRetired = characters.some(({ id, retired }) => retired && id === ownHunter());
      const shown = characters.filter(({ id, retired, pending }) =>
        isRetired ? !retired || id === ownHunter() : pending && !retired,
      );
      return [rows(shown, characterRow), isRetired && makeButton(characters)];
    },
  });
  return panelIfFilled("Your characters", list.element, link("#/profile", "All of them"));
}

/** @param {Hunter[]} characters */
function makeButton(characters) {
  const most = rulebook().characters?.max_active ?? 0;
  if (characters[0]?.player_id) return null;
  return characters.filter(({ retired }) => !retired).length < most
    ? buttonRow(button("Make a character", makeCharacter, { tone: "primary", icon: "plus" }))
    : h("p", "hint", `A player may have ${count(most, "character")} at a time. Retire one to make another.`);
}

/** @param {Hunter} character */
export function standingOf({ retired, suspended, pending, note }) {
  if (suspended) return "Suspended";
  if (retired) return "Retired";
  return pending && (note ? "Sent back" : "Waits for approval");
}

/** @param {Hunter} character */
function characterRow(character) {
  const { id, name, rank, power, retired, suspended, pending, note } = character;
  const standing = standingOf(character);
  const isActive = !retired && !suspended;
  const about = name;
  return {
    key: id,
    lead: rankSeal(rank, "small"),
    title: [isolated(name), standing ? [" ", tag(standing)] : id === ownHunter() && [" ", tag("Playing", "good")]],
    detail: [
      // The stream follows the character who is played, and so has no news of the others.
      h("p", { "data-polled": pending && isActive }, capitalised(powerText(power))),
      profileLine(character.profile),
      note && isActive && h("p", "quote", note),
    ],
    end: [
      id !== ownHunter() &&
        !suspended &&
        !pending &&
        button(retired ? "Look back" : "Play", () => play(character), { about }),
      isActive && [
        (pending || hasFields()) && button("Edit", () => editCharacter(character), { about }),
        button("Retire", () => retire(character), { about }),
      ],
    ],
  };
}

function hasFields() {
  return Boolean(rulebook().characters?.fields.length);
}

/** @param {string} [value] */
function nameField(value) {
  return textField({ name: "name", label: "Name", required: true, value, codes: ["name_taken"] });
}

function makeCharacter() {
  const name = nameField();
  const profile = profileFields();
  const approval = rulebook().characters?.needs_approval ? ", and can play once an officer has approved them" : "";
  const start = powerText(rulebook().ranks[0]?.min_hunter_power ?? 0);
  formDialog("Make a character", {
    content: [name.element, profile.content, h("p", "hint", `They start at ${start}${approval}.`)],
    submitLabel: "Make character",
    async submit() {
      const body = { name: name.read(), profile: profile.read() };
      const made = await api.post("/hunters/{id}/characters", { path: { id: "me" }, body, actAs: null });
      return `${isolated(made.name)} ${made.pending ? "waits for approval" : "is ready to play"}.`;
    },
  });
}

/** @param {Hunter} character */
function editCharacter({ id, name: oldName, profile: oldProfile, pending, note }) {
  const name = nameField(oldName);
  const profile = profileFields(oldProfile);
  const untouched = profile.read();
  formDialog(`Edit ${quoted(oldName)}`, {
    content: [note && callout("warning", `Sent back: ${quoted(note)}`), pending && name.element, profile.content],
    // Also with nothing changed here, since the change may have been to their sheet.
    submitLabel: note ? "Ask again" : "Save changes",
    async submit() {
      const changed = Object.entries(profile.read()).filter(([key, value]) => value !== untouched[key]);
      const body = { name: name.read() === oldName ? undefined : name.read(), profile: Object.fromEntries(changed) };
      const saved = await api.patch("/hunters/{id}", { path: { id }, body, actAs: null });
      return `${isolated(saved.name)} ${note ? "waits for approval" : "is saved"}.`;
    },
  });
}

/** @param {Hunter} character */
function retire({ id, name }) {
  confirmDialog(
    `Retire ${quoted(name)}?`,
    "They leave their sessions, and keep their history and belongings. You keep your account. Only an officer can bring them back.",
    {
      submitLabel: "Retire",
      async submit() {
        await api.patch("/hunters/{id}", { path: { id }, body: { retired: true }, actAs: null });
        return `${isolated(name)} has retired.`;
      },
    },
  );
}
