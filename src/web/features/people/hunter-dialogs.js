import { api, getTagged } from "../../core/api/client.js";
import { maySetPassword } from "../../core/auth/current-user.js";
import { powerWord, rankTitle, renownWord } from "../../core/format/terms.js";
import { capitalised, isolated, rangeText } from "../../core/format/text.js";
import { hunterRankOf, mayJoinParty, powerAt, powerRange, renownAt } from "../../core/ranks.js";
import { countsRenown, rulebook } from "../../core/rulebook.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { fieldRow, numberField, orNull, passwordField, textField } from "../../ui/form/fields.js";
import { show } from "../../ui/live.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { profileFields } from "./character-profile.js";

/** @import { Hunter } from "../../core/api/types.js" */
/** @import { Field } from "../../ui/form/fields.js" */

export function enrolHunter() {
  const { read, ...fields } = hunterFields();
  formDialog("Enrol a hunter", {
    ...fields,
    submitLabel: "Enrol hunter",
    submit: async () => `${isolated((await api.post("/hunters", { body: read() })).name)} has joined the guild.`,
  });
}

/** @param {Hunter} player */
export function enrolCharacter(player) {
  const { read, ...fields } = hunterFields(undefined, false);
  formDialog(`A character for ${isolated(player.name)}`, {
    ...fields,
    submitLabel: "Add character",
    async submit() {
      const made = await api.post("/hunters", { body: { ...read(), player_id: player.id } });
      return `${isolated(player.name)} now plays ${isolated(made.name)} too.`;
    },
  });
}

/** @param {number} id */
export async function editHunter(id) {
  const reread = () => getTagged("/hunters/{id}", id);
  const opened = await reread();
  editDialog("Edit hunter", {
    ...hunterFields(opened.value, maySetPassword(opened.value)),
    opened,
    reread,
    async save(body, etag) {
      const saved = await api.patch("/hunters/{id}", { path: { id }, body, etag });
      return `${isolated(saved.name)} is saved.`;
    },
  });
}

/**
 * The fields that a hunter and the Guild Master have in common.
 * @param {{ gender?: string | null, age?: number | null } | undefined} person
 * @param {string} [prefix]
 */
export function personFields(person, prefix = "") {
  const gender = textField({ name: `${prefix}gender`, label: "Gender", value: person?.gender, hint: "Optional." });
  const age = numberField({ name: `${prefix}age`, label: "Age", value: person?.age, hint: "Optional." });
  return {
    element: fieldRow(gender, age),
    read: () => ({ gender: gender.read().trim() || null, age: orNull(age.read()) }),
  };
}

/**
 * @param {Hunter} [hunter]
 * @param {boolean} [withPassword]
 */
function hunterFields(hunter, withPassword = true) {
  const name = textField({ name: "name", label: "Name", required: true, value: hunter?.name });
  const username = textField({
    name: "username",
    label: "Username",
    required: true,
    value: hunter?.username,
    codes: ["username_taken"],
  });
  const power = numberField({
    name: "power",
    label: capitalised(powerWord()),
    required: true,
    value: hunter?.power,
    codes: ["hunter_in_party"],
  });
  const renown = numberField({
    name: "renown",
    label: capitalised(renownWord()),
    value: hunter?.renown,
    hint: hunter ? undefined : "Optional.",
  });
  renown.element.hidden = !countsRenown() && !hunter?.renown;
  if (rulebook().renown_for_power) linkPowerAndRenown(power, renown);
  const rankPreview = h("div", { class: "rank-preview", role: "status" });
  const person = personFields(hunter);
  const profile = profileFields(hunter?.profile);
  const hint = hunter
    ? "Leave blank to keep it. A new one signs them out everywhere."
    : "Optional. Without one they cannot sign in here.";
  const password = passwordField(
    { name: "password", label: hunter ? "New password" : "Password", hint },
    "new-password",
  );
  return {
    content: [
      fieldRow(name, username),
      fieldRow(power, renown),
      rankPreview,
      profile.content,
      person.element,
      withPassword && password.element,
    ],
    preview: () => show(rankPreview, describeRank(power.read())),
    read: () => ({
      name: name.read(),
      username: username.read(),
      power: power.read(),
      renown: orNull(renown.read()) ?? undefined,
      ...person.read(),
      profile: profile.read(),
      password: password.read() || undefined,
    }),
  };
}

/**
 * In a guild where renown determines power, typing either one updates the other.
 * @param {Field<number>} power
 * @param {Field<number>} renown
 */
function linkPowerAndRenown(power, renown) {
  /** @type {(field: Field<number>, value: number) => void} */
  const set = (field, value) => void Object.assign(field.element.querySelector("input") ?? {}, { value });
  // Remembered, so that a half-typed power does not overwrite the hunter's renown.
  let earned = renown.read();
  power.element.addEventListener("input", () => {
    if (hunterRankOf(power.read()))
      set(renown, earned >= 0 && powerAt(earned) === power.read() ? earned : renownAt(power.read()));
  });
  renown.element.addEventListener("input", () => {
    earned = renown.read();
    if (earned >= 0) set(power, powerAt(earned));
  });
}

/** @param {number} power */
function describeRank(power) {
  const rank = hunterRankOf(power);
  const { min, max } = powerRange();
  const [headline, advice] = rank
    ? [`${rankTitle(rank.name)}. `, mayJoinParty({ power }) ? "May join a party." : "Too low a rank to join a party."]
    : ["No rank yet. ", `${capitalised(powerWord())} runs from ${rangeText(min, max)}.`];
  return [rankSeal(rank?.key), h("p", {}, h("strong", {}, headline), advice)];
}
