// The rulebook form's part for players' characters and proposals.

import { capitalised, splitList } from "../../../core/format/text.js";
import { h } from "../../../ui/dom.js";
import { checkField, fieldRow, numberField, selectField, textField } from "../../../ui/form/fields.js";
import { listField } from "../../../ui/form/list-field.js";

/** @import { ProfileField, Rulebook } from "../../../core/api/types.js" */
/** @import { Field } from "../../../ui/form/fields.js" */

const MAX_FIELDS = 12;
const LONGEST_STEM = 20;

/** @param {Rulebook} draft */
export function characterFields({ characters, players_propose: playersPropose }) {
  const isOn = checkField({
    name: "characters",
    label: "Players make their own characters",
    value: Boolean(characters),
  });
  const most = numberField({
    name: "characters.max_active",
    label: "Characters at a time",
    required: true,
    value: characters?.max_active ?? 3,
    hint: "For each player, with their first. The retired do not count.",
  });
  const approval = checkField({
    name: "characters.needs_approval",
    label: "An officer approves each new one",
    value: characters?.needs_approval ?? true,
  });
  const fields = listField({
    noun: "profile field",
    values: characters?.fields ?? [],
    least: 0,
    most: MAX_FIELDS,
    fieldsOf,
    summarise: ({ label, kind }) => [label, capitalised(kind)],
    next: () => /** @type {ProfileField} */ ({ key: "", label: "", kind: "text" }),
  });
  const advice = "Every member sees these. Removing a field hides what players have entered in it.";
  const details = h("div", "form", most.element, approval.element, h("p", "hint", advice), fields.element);
  const proposals = checkField({ name: "players_propose", label: "Players propose sessions", value: playersPropose });
  return {
    content: [proposals.element, isOn.element, details],
    preview: () => void (details.hidden = !isOn.read()),
    read: () => ({
      characters: isOn.read()
        ? { max_active: most.read(), needs_approval: approval.read(), fields: withKeys(fields.read()) }
        : null,
      players_propose: proposals.read(),
    }),
  };
}

/**
 * @param {ProfileField} field
 * @param {number} index
 * @returns {Field<ProfileField>}
 */
function fieldsOf(field, index) {
  const at = `characters.fields.${index}`;
  const label = textField({ name: `${at}.label`, label: "Label", required: true, value: field.label });
  const kind = selectField({
    name: `${at}.kind`,
    label: "Kind",
    options: /** @type {const} */ ([
      ["text", "Text"],
      ["link", "Link"],
      ["choice", "Choice"],
    ]),
    value: field.kind,
  });
  const choices = textField({
    name: `${at}.choices`,
    label: "Choices",
    long: true,
    required: true,
    value: field.choices?.join("\n"),
    hint: "One on each line. Whoever has one that you rename or remove keeps it.",
  });
  const showChoices = () => void (choices.element.hidden = kind.read() !== "choice");
  kind.element.addEventListener("change", showChoices);
  showChoices();
  return {
    element: h("div", "form", fieldRow(label, kind), choices.element),
    read: () => ({
      key: field.key,
      label: label.read(),
      kind: kind.read(),
      ...(kind.read() === "choice" && { choices: splitList(choices.read(), "\n") }),
    }),
  };
}

/**
 * A field keeps its key when it is relabelled, and so keeps its values. A new one's comes from its label.
 * @param {ProfileField[]} fields
 */
function withKeys(fields) {
  const bare = (/** @type {string} */ key) => key.replaceAll("_", "");
  const taken = new Set(fields.map(({ key }) => bare(key)));
  return fields.map((field) => {
    if (field.key) return field;
    let key = keyOf(field.label);
    for (let number = 2; taken.has(bare(key)); number++) key = `${keyOf(field.label)}_${number}`;
    taken.add(bare(key));
    return { ...field, key };
  });
}

/** @param {string} label */
function keyOf(label) {
  const text = label.trim().toLowerCase();
  if (/^[a-z][a-z0-9 ]*$/.test(text) && text.length <= LONGEST_STEM) return text.replaceAll(" ", "_");
  const hash = [...text].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 2 ** 32, 0);
  return `field_${hash.toString(36)}`;
}
