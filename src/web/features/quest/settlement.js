// What a completed quest paid, as it now stands.

import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { isOwn, may } from "../../core/auth/current-user.js";
import { bundleText } from "../../core/format/bundles.js";
import { isolated, numberText } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { ago } from "../../ui/relative-time.js";

/** @import { Quest, Settlement } from "../../core/api/types.js" */

const correctQuest = lazyAction(() => import("./correct-dialog.js"), "correctQuest");

/**
 * Null unless it is completed.
 * @param {Quest} quest
 */
export async function settlementOf({ id, state }) {
  return state === "completed" ? api.get("/quests/{id}/settlement", { path: { id } }).catch(nullOn("not_found")) : null;
}

/** @param {Settlement} settlement */
export function settlementLines(settlement) {
  const { quest, payouts, awards, host_reward: hostReward, forgiven, amended_at: amendedAt } = settlement;
  const nameOf = (/** @type {number | null | undefined} */ id) =>
    id
      ? isolated(
          quest.hunters.find((hunter) => hunter.id === id)?.name ??
            (id === quest.host_id ? quest.host_name : null) ??
            "A hunter who was taken off",
        )
      : "The treasury";
  const share = bundleText(payouts[0]);
  return [
    share && h("p", {}, `${payouts.length > 1 ? "Each" : nameOf(payouts[0]?.hunter_id)} received ${share}.`),
    ...awards.map((award) => h("p", {}, `${nameOf(award.hunter_id)} also received ${bundleText(award)}.`)),
    ...(settlement.streak_bonuses ?? []).map((bonus) =>
      h(
        "p",
        {},
        `${nameOf(bonus.hunter_id)} received ${bundleText(bonus)} for a streak of ${numberText(bonus.streak)}.`,
      ),
    ),
    hostReward &&
      h("p", {}, `${isolated(quest.host_name ?? "The host")} received ${bundleText(hostReward)} for hosting.`),
    ...forgiven.map((rest) => h("p", {}, `${nameOf(rest.hunter_id)} did not have to give back ${bundleText(rest)}.`)),
    amendedAt && h("p", "soft", "Corrected ", ago(amendedAt)),
  ];
}

/**
 * @param {Quest} quest
 * @param {string} [about] In a list.
 */
export function correctButton(quest, about) {
  const isOffered = may("review") && quest.state === "completed" && !quest.hunters.some(({ id }) => isOwn(id));
  return isOffered && button("Correct", () => correctQuest(quest.id), { about });
}
