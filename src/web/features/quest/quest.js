import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { may } from "../../core/auth/current-user.js";
import { count, isolated } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";

/** @import {  Quest, Repeat, Task } from "../../core/api/types.js" */

/** What can change a quest as it is shown, or who may take it. */
export const AFFECTS_QUESTS = /^(quest|party|hunter)\./;

export const QUEST_TYPES = /** @type {const} */ (["gathering", "escort", "subjugation", "custom"]);

/** The types that this guild posts. */
export function questTypes() {
  return QUEST_TYPES.filter((type) => rulebook().quest_types.includes(type));
}

/**
 * What sort of quest it is, in a word.
 * @param {Quest["objective"]} objective
 */
export function kindOf(objective) {
  return objective.type === "custom" ? isolated(objective.kind) : objective.type;
}

export const STATE_NAMES = {
  available: "On the board",
  taken: "Under way",
  submitted: "Awaiting review",
  completed: "Completed",
  cancelled: "Cancelled",
};

/** @param {Quest} quest */
export function isHeld(quest) {
  return quest.state === "taken" || quest.state === "submitted";
}

/** @type {Record<Repeat, string>} How often each hunter may take it. */
export const REPEAT_NAMES = {
  once: "Once each",
  day: "Once a day",
  week: "Once a week",
  month: "Once a month",
  always: "Any number of times",
};

/**
 * @param {number} streak
 * @param {Repeat} repeat A day, week or month.
 */
export function streakText(streak, repeat) {
  return `${count(streak, repeat)} in a row`;
}

/**
 * Whether it stays on the board and creates a run for each hunter who takes it.
 * @param {Quest} quest
 */
export function isRepeatable(quest) {
  return Boolean(quest.repeat) && !quest.run_of;
}

/**
 * A short description of a quest's state.
 * @param {Quest} quest
 */
export function stateText(quest) {
  if (quest.run_of) return `A run by ${isolated(quest.status)}`;
  return quest.repeat ? REPEAT_NAMES[quest.repeat] : STATE_NAMES[quest.state];
}

/**
 * Needs the `read` permission. Prerequisites that have been deleted are left out.
 * @param {Quest} quest
 */
export async function prerequisitesOf({ requires }) {
  const found = requires.map((id) => api.get("/quests/{id}", { path: { id } }).catch(nullOn("not_found")));
  return (await Promise.all(found)).filter((quest) => quest !== null);
}

/** @param {Pick<Task, "key" | "label">} task */
export function taskName({ key, label }) {
  return label ?? key;
}

/** @param {Quest} quest */
export function unfinishedTasks({ tasks }) {
  return tasks.filter(({ done, count }) => done < count);
}

/** @param {Quest} quest */
export function mayDelete(quest) {
  return may("quests") && !isHeld(quest) && (quest.state !== "completed" || may("rewards"));
}
