import { api, getTagged } from "../api/client.js";
import { seal } from "../art/seal.js";
import { hunterRankOf, mayJoinParty, powerRange } from "../game/rules.js";
import { isolated } from "../game/words.js";
import { formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { fieldRow, numberField, orNull, passwordField, textField } from "../ui/fields.js";
import { show } from "../ui/live.js";
import { editDialog } from "./edit.js";

/** @import { Hunter } from "../api/types.js" */

export function enrolHunter() {
  const { read, ...fields } = hunterFields();
  formDialog("Enrol a hunter", {
    ...fields,
    submitLabel: "Enrol hunter",
    submit: async () => `${isolated((await api.post("/hunters", { body: read() })).name)} has joined the guild.`,
  });
}

/** @param {number} id */
export async function editHunter(id) {
  const reread = () => getTagged("/hunters/{id}", id);
  const opened = await reread();
  editDialog("Edit hunter", {
    ...hunterFields(opened.value),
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

/** @param {Hunter} [hunter] */
function hunterFields(hunter) {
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
    label: "Power",
    required: true,
    value: hunter?.power,
    codes: ["hunter_in_party"],
  });
  const appraisal = h("div", { class: "appraisal", role: "status" });
  const person = personFields(hunter);
  const hint = hunter
    ? "Leave blank to keep it. A new one signs them out everywhere."
    : "Optional. Without one they cannot sign in here.";
  const password = passwordField(
    { name: "password", label: hunter ? "New password" : "Password", hint },
    "new-password",
  );
  return {
    content: [fieldRow(name, username), power.element, appraisal, person.element, password.element],
    preview: () => show(appraisal, appraise(power.read())),
    read: () => ({
      name: name.read(),
      username: username.read(),
      power: power.read(),
      ...person.read(),
      password: password.read() || undefined,
    }),
  };
}

/** @param {number} power */
function appraise(power) {
  const rank = hunterRankOf(power);
  const { min, max } = powerRange();
  const [headline, advice] = rank
    ? [`Rank ${rank}. `, mayJoinParty({ power }) ? "May join a party." : "Too low a rank to join a party."]
    : ["No rank yet. ", `Power runs from ${min} to ${max}.`];
  return [seal(rank), h("p", {}, h("strong", {}, headline), advice)];
}
