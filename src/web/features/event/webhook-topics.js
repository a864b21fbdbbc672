// Groups the API's event types into the topics that a webhook can announce.

import { powerWord } from "../../core/format/terms.js";
import { splitList } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { h } from "../../ui/dom.js";
import { checkField, grouped, textField } from "../../ui/form/fields.js";

/** @import { Webhook } from "../../core/api/types.js" */
/** @import { Field } from "../../ui/form/fields.js" */

/** @typedef {{ label: string, types: string[], isUsual?: boolean }} Topic */

const EVERYTHING = "*";
const RUNS =
  "A hunter’s runs of a repeatable quest are private, and are never announced: not when taken, and not when completed.";

/** @returns {Topic[]} Only what the whole guild may see. */
function topics() {
  return [
    { label: "New quests", types: ["quest.created"], isUsual: true },
    { label: "Completed quests", types: ["quest.completed"], isUsual: true },
    { label: "Sessions about to start", types: ["quest.starting"], isUsual: true },
    {
      label: "Sessions moved or cancelled, and seats lost",
      types: ["quest.cancelled", "quest.rescheduled", "quest.unseated"],
      isUsual: true,
    },
    { label: "Seats from the waiting list", types: ["quest.seated"], isUsual: true },
    { label: `Gains in ${powerWord()}`, types: ["hunter.grew"], isUsual: true },
    { label: "Imported spreadsheets", types: ["import.completed"], isUsual: true },
    { label: "Corrected quests", types: ["quest.amended"] },
    { label: "Quests taken", types: ["quest.taken"] },
    { label: "Quests given up or expired", types: ["quest.abandoned", "quest.expired"] },
    { label: "Sign-ups", types: ["quest.signed_up", "quest.sign_up_left"] },
    { label: "Sessions a day ahead", types: ["quest.reminder"] },
    ...(rulebook().players_propose ? [{ label: "Proposed sessions", types: ["proposal.created"] }] : []),
    { label: "Parties", types: ["party.*"] },
    { label: "New in the shop", types: ["shop.item_created"] },
    { label: "Changes to the rules", types: ["rulebook.updated"] },
  ];
}

/**
 * A program may have set types that make up no topic. They are kept, and shown as they are.
 * @param {string[]} types
 */
function groupByTopic(types) {
  const chosen = topics().filter((topic) => topic.types.every((type) => types.includes(type)));
  const others = types.filter((type) => type !== EVERYTHING && !chosen.some((topic) => topic.types.includes(type)));
  return { labels: chosen.map(({ label }) => label), others };
}

/** @param {string[]} types */
export function topicsText(types) {
  const { labels, others } = groupByTopic(types);
  return types.includes(EVERYTHING) ? "Everything" : [...labels, ...others].join(" · ");
}

/**
 * @param {Webhook["format"]} format
 * @param {string[]} [types] By default, what is usual for the format.
 * @returns {Field<string[]>}
 */
export function topicsField(format, types = usualTypes(format)) {
  const { labels, others } = groupByTopic(types);
  const isForProgram = format === "json";
  const everything = checkField({
    name: "everything",
    label: isForProgram ? "Every event, private ones too" : "Everything that the whole guild may see",
    value: types.includes(EVERYTHING),
  });
  const boxes = topics().map(({ label, types }) => ({
    types,
    ...checkField({ name: "topic", label, value: labels.includes(label) }),
  }));
  const otherTypes = textField({
    name: "further",
    label: "Other event types",
    value: others.join(", "),
    hint: "With commas between, such as award.given, offer.*",
  });
  const choices = h(
    "div",
    { class: "form", hidden: everything.read() },
    h(
      "div",
      "field-grid topics",
      boxes.map((box) => box.element),
    ),
    (isForProgram || others.length > 0) && otherTypes.element,
  );
  everything.element.addEventListener("change", () => (choices.hidden = everything.read()));
  const chosen = () => [
    ...boxes.flatMap((box) => (box.read() ? box.types : [])),
    ...splitList(otherTypes.read(), /[\s,]/),
  ];
  return {
    element: grouped(
      { name: "types", label: "Announce", hint: !isForProgram && RUNS },
      h("div", {}, everything.element, choices),
    ),
    read: () => (everything.read() ? [EVERYTHING] : [...new Set(chosen())]),
  };
}

/** @param {Webhook["format"]} format */
function usualTypes(format) {
  return format === "json" ? [EVERYTHING] : topics().flatMap(({ types, isUsual }) => (isUsual ? types : []));
}
