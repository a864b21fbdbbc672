// Buttons that are on players' screens too. Their dialogs are downloaded when they are first used.

import { isOwn, mayReward } from "../../core/auth/current-user.js";
import { button } from "../../ui/buttons.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { isHeld, unfinishedTasks } from "./quest.js";
import { mayRun } from "./session/sessions.js";

/** @import { Quest } from "../../core/api/types.js" */

const settleQuest = lazyAction(() => import("./settle-dialog.js"), "settleQuest");
const reportProgress = lazyAction(() => import("./progress-dialog.js"), "reportProgress");

/**
 * @param {Quest} quest
 * @param {string} [about] In a list.
 */
export function settleButton(quest, about) {
  const isOffered = mayRun(quest) && (isHeld(quest) || (quest.state === "available" && Boolean(quest.seats)));
  return (
    isOffered && !quest.hunters.some(({ id }) => isOwn(id)) && button("Settle", () => settleQuest(quest), { about })
  );
}

/**
 * @param {Quest} quest
 * @param {string} [about] In a list.
 */
export function progressButton(quest, about) {
  const isOffered =
    quest.state === "taken" && unfinishedTasks(quest).length > 0 && quest.hunters.every(({ id }) => mayReward(id));
  return isOffered && button("Report progress", () => reportProgress(quest), { about });
}
