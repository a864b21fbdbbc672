// The quest form's optional settings, each in a collapsible section.

import { api } from "../../../core/api/client.js";
import { may } from "../../../core/auth/current-user.js";
import { bundleBody, bundleText } from "../../../core/format/bundles.js";
import { joined, listed, quoted } from "../../../core/format/text.js";
import { windowText } from "../../../core/format/window.js";
import { h, setChildren } from "../../../ui/dom.js";
import { collapsible } from "../../../ui/form/collapsible.js";
import { checkField, selectField, textField } from "../../../ui/form/fields.js";
import { pickerField } from "../../../ui/form/picker-field.js";
import { windowFields } from "../../../ui/form/window-fields.js";
import { rankSeal } from "../../../ui/rank-seal.js";
import { callout } from "../../../ui/states.js";
import { allItems, hasItems } from "../../economy/items.js";
import { lootField, withNewItems } from "../../economy/loot-field.js";
import { prerequisitesOf, REPEAT_NAMES, stateText, taskName } from "../quest.js";
import { sessionFields } from "./session-fields.js";
import { streakField } from "./streak-field.js";
import { tasksField } from "./tasks-field.js";

/** @import { Item, Quest, Repeat } from "../../../core/api/types.js" */
/** @import { Loot } from "../../economy/loot-field.js" */

const MAX_PREREQUISITES = 10;

/**
 * @param {Quest} [quest]
 * @param {boolean} [isSession] If so, the session's fields are returned as `first` and not collapsed.
 * @param {string | null} [proposedStart]
 */
export async function optionFields(quest, isSession = Boolean(quest?.seats), proposedStart) {
  const [items, required, session] = await Promise.all([
    hasItems() ? allItems() : [],
    quest ? prerequisitesOf(quest) : [],
    sessionFields(quest, isSession, proposedStart),
  ]);
  const loot = lootSection(items, quest);
  const repeat = repeatSection(items, quest);
  const requires = prerequisiteSection(required, quest);
  const tasks = taskSection(quest);
  const times = windowFields(quest);
  const dates = collapsible(() => ["Opening and closing", windowText(times.read()) || "always open"], times.element);
  const seating = collapsible(() => ["Session", session.summary()], !isSession && session.content);
  const sections = [loot.element, !isSession && repeat.element, requires.element, tasks.element];
  const mayBeAutomatic = () => repeat.read() !== null && tasks.read().length > 0;
  return {
    first: isSession && h("div", "form", session.content),
    sections: h("div", "collapsibles", sections, dates, !isSession && seating),
    /** A quest either repeats or has seats, so choosing one hides the other. */
    preview() {
      repeat.element.hidden = session.read().seats !== null;
      seating.hidden = repeat.read() !== null;
      tasks.automatic.element.hidden = !mayBeAutomatic();
      repeat.preview();
      session.preview();
    },
    /** Without a review or tasks, a quest that can always be taken would pay without end. */
    mustBeReviewed: () => repeat.read() === "always" && !tasks.read().length,
    read: () => ({
      loot: loot.read(),
      repeat: repeat.read(),
      requires: requires.read(),
      tasks: tasks.read(),
      automatic: mayBeAutomatic() && tasks.automatic.read(),
      counts_toward: tasks.readCounter(),
      streak_bonus: repeat.readBonuses(),
      ...times.read(),
      ...session.read(),
    }),
  };
}

/**
 * Creates the loot's new items, and sends the form's values as a request body.
 * @template {{ loot?: Loot }} Values
 * @param {Values} values
 * @param {(body: Omit<Values, "loot"> & { loot?: { item_id: number, quantity: number }[] }) => Promise<Quest>} send
 */
export function sendQuest({ loot, ...values }, send) {
  return withNewItems(async (create) =>
    send({ ...values, loot: loot && bundleBody({ loot: await create(loot) }).loot }),
  );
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

/**
 * @param {Item[]} items
 * @param {Quest} [quest]
 */
function repeatSection(items, quest) {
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
  const bonuses = streakField(quest?.streak_bonus ?? [], items);
  const hasStreaks = () => ["day", "week", "month"].includes(field.read());
  return {
    element: collapsible(() => ["Repeats", summary()], [field.element, bonuses.element]),
    preview() {
      bonuses.element.hidden = !hasStreaks();
    },
    read,
    readBonuses: () =>
      hasStreaks() ? bonuses.read().map((bonus) => ({ streak: bonus.streak, ...bundleBody(bonus) })) : [],
  };
}

/**
 * @param {Quest[]} required
 * @param {Quest} [quest]
 */
function prerequisiteSection(required, quest) {
  const field = pickerField(
    { name: "requires", label: "Each hunter must have completed", most: MAX_PREREQUISITES, value: required },
    {
      label: "Find a quest",
      follows: /^quest\./,
      hasRankFilter: false,
      isLazy: true,
      load: ({ q, cursor }) =>
        api.get("/quests", { query: { q, cursor, state: "any", with_runs: false, order: "desc", limit: 4 } }),
    },
    (other) => ({
      key: other.id,
      lead: rankSeal(other.rank, "small", other.rank_name),
      title: other.title,
      detail: stateText(other),
    }),
    (other) => other.id !== quest?.id,
  );
  const titles = () => listed(field.read().map(({ title }) => title));
  const warning = h("div", { "aria-live": "polite" });
  function warn() {
    const single = field.read().filter((other) => !other.repeat);
    const text = `${joined(single.map(({ title }) => quoted(title)))} can be completed only once in the whole guild, so this quest will be open only to those who did it. To open it to everyone, require a quest that repeats.`;
    setChildren(warning, single.length > 0 && callout("warning", text));
  }
  field.element.addEventListener("input", warn);
  warn();
  return {
    element: collapsible(() => ["Prerequisites", titles() || "none"], [field.element, warning]),
    read: () => field.read().map(({ id }) => id),
  };
}

/** @param {Quest} [quest] */
function taskSection(quest) {
  const field = tasksField(quest?.tasks ?? []);
  const automatic = checkField({
    name: "automatic",
    label: "Pay by itself when every count is reached",
    value: quest?.automatic,
    hint: "Nobody takes it. Each report counts for every hunter it names.",
  });
  const counter = textField({
    name: "counts_toward",
    label: "Counts toward",
    value: quest?.counts_toward,
    codes: ["too_many_counters"],
    hint: "Optional. A key that goes up by 1 for each hunter who completes this quest.",
  });
  return {
    element: collapsible(
      () => ["Tasks", listed(field.read().map(taskName)) || "none"],
      [field.element, automatic.element, counter.element],
    ),
    automatic,
    readCounter: () => counter.read().trim() || null,
    read: field.read,
  };
}
