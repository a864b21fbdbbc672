// What a session pays its host.

import { isSame } from "../../../core/api/conditional-write.js";
import { isOwn, may } from "../../../core/auth/current-user.js";
import { bundleText } from "../../../core/format/bundles.js";
import { renownWord } from "../../../core/format/terms.js";
import { capitalised } from "../../../core/format/text.js";
import { countsRenown } from "../../../core/rulebook.js";
import { collapsible } from "../../../ui/form/collapsible.js";
import { moneyField, numberField } from "../../../ui/form/fields.js";

/** @import { Coin, HostReward } from "../../../core/api/types.js" */

/** @typedef {{ id: number, name: string }} Host */

/**
 * Empty for nothing.
 * @param {HostReward | null | undefined} reward
 */
export function hostRewardText(reward) {
  return reward ? bundleText({ amount_coppers: reward.amount_coppers, renown: reward.renown, loot: [] }) : "";
}

/**
 * The host, unless they are the Guild Master, who has no purse, or they played.
 * @param {Host | undefined} host
 * @param {number} masterId
 * @param {{ id: number }[]} attendees
 */
export function paidHost(host, masterId, attendees) {
  return host && host.id !== masterId && attendees.every(({ id }) => id !== host.id) ? host : undefined;
}

/**
 * @param {HostReward | null | undefined} value
 * @param {string} word For renown.
 * @param {Coin[]} [currency]
 */
export function hostRewardInputs(value, word, currency) {
  const money = moneyField({
    name: "host_reward.amount_coppers",
    label: "Money for the host",
    value: value?.amount_coppers,
    currency,
  });
  const renown = numberField({
    name: "host_reward.renown",
    label: `${capitalised(word)} for the host`,
    value: value?.renown,
  });
  return { money, renown, read: () => ({ amount_coppers: money.read() ?? 0, renown: renown.read() || 0 }) };
}

/**
 * @param {HostReward | null | undefined} usual What is paid unless it is changed here.
 * @param {() => Host | undefined} readHost Whom it is paid to.
 */
export function hostRewardFields(usual, readHost) {
  const { money, renown, read: typed } = hostRewardInputs(usual, renownWord());
  renown.element.hidden = !countsRenown() && !usual?.renown;
  const untouched = typed();
  const element = collapsible(
    () => ["Host’s reward", hostRewardText(typed()) || "none"],
    [money.element, renown.element],
  );
  function mayChange() {
    const host = readHost();
    return host !== undefined && may("rewards") && !isOwn(host.id);
  }
  return {
    element,
    preview: () => (element.hidden = !mayChange()),
    due: () => (mayChange() ? typed() : untouched),
    /** Undefined if it is as usual. */
    read: () => (mayChange() && !isSame(typed(), untouched) ? typed() : undefined),
  };
}
