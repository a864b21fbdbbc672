// The quest form's optional settings, each in a collapsible section.

import { api } from "../../../core/api/client.js";
import { may } from "../../../core/auth/current-user.js";
import { bundleBody, bundleText } from "../../../core/format/bundles.js";
import { powerWord } from "../../../core/format/terms.js";
import { count, listed } from "../../../core/format/text.js";
import { startTimeText } from "../../../core/format/time.js";
import { questRankOf } from "../../../core/ranks.js";
import { h } from "../../../ui/dom.js";
import { collapsible } from "../../../ui/form/collapsible.js";
import { dateTimeField, fieldRow, numberField, orNull, selectField } from "../../../ui/form/fields.js";
import { pickerField } from "../../../ui/form/picker-field.js";
import { rankSeal } from "../../../ui/rank-seal.js";
import { allItems, hasItems } from "../../economy/items.js";
import { createNewItems, lootField } from "../../economy/loot-field.js";
import { prerequisitesOf, REPEAT_NAMES, stateText, taskName } from "../quest.js";
import { MOST_SEATS } from "../session/sessions.js";
import { tasksField } from "./tasks-field.js";

/** @import { Item, Quest, Repeat } from "../../../core/api/types.js" */
/** @import { Loot } from "../../economy/loot-field.js" */

const MOST_PREREQUISITES = 10;
const USUAL_SEATS = 5;

/**
 * @param {Quest} [quest]
 * @param {boolean} [isSession] If so, the session's fields are returned as `first` and not collapsed.
 */
export async function optionFields(quest, isSession = Boolean(quest?.seats)) {
  const [items, required] = await Promise.all([hasItems() ? allItems() : [], quest ? prerequisitesOf(quest) : []]);
  const loot = lootSection(items, quest);
  const repeat = repeatSection(quest);
  const requires = prerequisiteSection(required, quest);
  const tasks = taskSection(quest);
  const session = sessionFields(quest, isSession);
  const sections = [loot.element, !isSession && repeat.element, requires.element, tasks.element];
  return {
    first: isSession && h("div", "form", session.content),
    sections: h(
      "div",
      "collapsibles",
      sections,
      !isSession && collapsible(() => ["Session", session.summary()], session.content),
    ),
    read: () => ({
      loot: loot.read(),
      repeat: repeat.read(),
      requires: requires.read(),
      tasks: tasks.read(),
      ...session.read(),
    }),
  };
}

/**
 * Creates the loot's new items, and returns the form's values as a request body.
 * @template {{ loot?: Loot }} Values
 * @param {Values} values
 */
export async function withNewItemsCreated({ loot, ...values }) {
  return { ...values, loot: loot && bundleBody({ loot: await createNewItems(loot) }).loot };
}

/**
 * @param {Item[]} items
 * @param {Quest} [quest]
 */
function lootSection(items, quest) {
  const allowsNew = may("rewards");
  const field = lootField({ name: "loot", label: "For each hunter who goes", value: quest?.loot, allowsNew }, items);
  const element = collapsible(() => ["Loot", bundleText({ loot: field.read() }) || "none"], field.element);
  element.hidden = !items.length && !allowsNew;
  return { element, read: field.read };
}

/** @param {Quest} [quest] */
function repeatSection(quest) {
  const repeats = /** @type {[Repeat, string][]} */ (Object.entries(REPEAT_NAMES));
  const field = selectField({
    name: "repeat",
    label: "Each hunter may take it",
    options: [["", "It does not repeat"], ...repeats],
    value: quest?.repeat,
    codes: ["too_many_conditional_quests"],
    hint: "It stays on the board for everyone. Days start at midnight in the rulebook’s time zone.",
  });
  const read = () => field.read() || null;
  function summary() {
    const chosen = read();
    return chosen ? REPEAT_NAMES[chosen].toLowerCase() : "no";
  }
  return { element: collapsible(() => ["Repeats", summary()], field.element), read };
}

/**
 * @param {Quest[]} required
 * @param {Quest} [quest]
 */
function prerequisiteSection(required, quest) {
  const field = pickerField(
    { name: "requires", label: "Each hunter must have completed", most: MOST_PREREQUISITES, value: required },
    {
      label: "Find a quest",
      follows: /^quest\./,
      hasRankFilter: false,
      isLazy: true,
      load: ({ q, cursor }) => api.get("/quests", { query: { q, cursor, state: "any", order: "desc", limit: 4 } }),
    },
    (other) => ({
      key: other.id,
      lead: rankSeal(other.rank, "small", other.rank_name),
      title: other.title,
      detail: stateText(other),
    }),
    (other) => other.id !== quest?.id && !other.run_of,
  );
  const titles = () => listed(field.read().map(({ title }) => title));
  return {
    element: collapsible(() => ["Prerequisites", titles() || "none"], field.element),
    read: () => field.read().map(({ id }) => id),
  };
}

/** @param {Quest} [quest] */
function taskSection(quest) {
  const field = tasksField(quest?.tasks ?? []);
  return {
    element: collapsible(() => ["Tasks", listed(field.read().map(taskName)) || "none"], field.element),
    read: field.read,
  };
}

/**
 * @param {Quest | undefined} quest
 * @param {boolean} isSession
 */
function sessionFields(quest, isSession) {
  const seats = numberField({
    name: "seats",
    label: "Seats",
    value: quest ? quest.seats : isSession ? USUAL_SEATS : null,
    required: isSession && !quest,
    hint: `Up to ${MOST_SEATS}. Whoever signs up goes.`,
  });
  const start = dateTimeField({
    name: "starts_at",
    label: "Starts",
    value: quest?.starts_at,
    hint: "In your own time.",
  });
  const hasOwnLeast = quest?.seats && quest.min_power_each !== questRankOf(quest.objective)?.min_power_each;
  const least = numberField({
    name: "min_power_each",
    label: `Lowest ${powerWord()}`,
    value: hasOwnLeast ? quest.min_power_each : null,
    hint: "Blank for its rank’s.",
  });
  const most = numberField({
    name: "max_power_each",
    label: `Highest ${powerWord()}`,
    value: quest?.max_power_each,
    hint: "Blank for any.",
  });
  const read = () => ({
    seats: orNull(seats.read()),
    starts_at: start.read(),
    min_power_each: orNull(least.read()),
    max_power_each: orNull(most.read()),
  });
  function summary() {
    const { seats: places, starts_at: time } = read();
    return places ? `${count(places, "seat")}${time ? `, ${startTimeText(time)}` : ""}` : "no seats to sign up for";
  }
  return { content: [fieldRow(seats, start), fieldRow(least, most)], summary, read };
}
