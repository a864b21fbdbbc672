// The settle form for a completed quest, filled in with what it paid.

import { api, getTagged } from "../../core/api/client.js";
import { isOwn, may } from "../../core/auth/current-user.js";
import { awardText } from "../../core/format/bundles.js";
import { isolated, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { formDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { collapsible } from "../../ui/form/collapsible.js";
import { fieldError } from "../../ui/form/form.js";
import { callout } from "../../ui/states.js";
import { allItems } from "../economy/items.js";
import { withNewItems } from "../economy/loot-field.js";
import { shortfallField } from "../economy/shortfall-field.js";
import { hostField } from "./form/session-fields.js";
import { attendanceField } from "./session/attendance-field.js";
import { hostRewardFields, paidHost } from "./session/host-reward.js";
import { hostOf } from "./session/sessions.js";
import { awardFields, byHunter, payFields, resultField } from "./settle-dialog.js";

/** @import { Item, Settlement } from "../../core/api/types.js" */
/** @import { Bundle } from "../../core/format/bundles.js" */
/** @import { Attendee } from "./settle-dialog.js" */

const OWN_AFFAIR = "You cannot pay yourself or your own characters. Ask another officer to correct it.";

/** @param {number} id The quest. */
export async function correctQuest(id) {
  const [{ value: settlement, etag }, items] = await Promise.all([
    getTagged("/quests/{id}/settlement", id),
    allItems(),
  ]);
  const { quest } = settlement;
  const went = quest.hunters.map((hunter) => ({ hunter, seated: true }));
  const attendance = attendanceField("Who went", went, { isPast: true });
  const result = resultField(quest);
  const pay = may("rewards") ? payFields(quest) : undefined;
  const awards = may("rewards") ? awardFields(items, settlement.awards) : undefined;
  const hosting = quest.seats && may("rewards") ? await hostingFields(settlement, attendance.read) : undefined;
  const shortfall = shortfallField();
  const summary = h("div", { role: "status" });
  const hasOwn = () => attendance.read().some((hunter) => isOwn(hunter.id));

  function changes() {
    const going = attendance.read();
    const { reward_coppers: reward = quest.reward_coppers, renown = quest.renown } = pay?.read() ?? {};
    const share = { amount_coppers: Math.floor(reward / going.length), renown, loot: quest.loot };
    const due = (/** @type {number} */ hunterId) =>
      going.some((hunter) => hunter.id === hunterId)
        ? [share, awards ? awards.readFor(hunterId) : ofHunter(settlement.awards, hunterId)]
        : [];
    return [...changeLines(settlement, going, due, items), ...(hosting?.lines() ?? [])];
  }

  formDialog(`Correct ${quoted(quest.title)}`, {
    content: [
      attendance.element,
      result.element,
      pay?.element,
      awards?.element,
      hosting?.element,
      pay && shortfall.element,
    ],
    summary,
    submitLabel: "Save the correction",
    reopen: () => correctQuest(id),
    preview() {
      awards?.showFor(attendance.read());
      hosting?.preview();
      if (hasOwn()) return setChildren(summary, callout("warning", OWN_AFFAIR));
      setChildren(
        summary,
        attendance.read().length > 0 && callout("plain", changes().join(" ") || "Nothing will move."),
      );
    },
    async submit() {
      const ids = attendance.ids();
      if (hasOwn()) throw fieldError("hunter_ids", OWN_AFFAIR);
      await withNewItems(async (create) => {
        const given = awards && ((await awards.make(attendance.read(), create)) ?? []);
        const recap = result.read().trim();
        const body = {
          hunter_ids: ids,
          result: recap === (quest.result ?? "") ? undefined : recap,
          ...pay?.read(),
          awards: given,
          ...hosting?.read(),
          forgive_shortfall: shortfall.read(),
        };
        await api
          .post("/quests/{id}/amend", { path: { id }, body, etag })
          .catch(shortfall.offerAfter)
          .catch((error) => byHunter(error, given));
      });
      return `${quoted(quest.title)} is corrected.`;
    },
  });
}

/**
 * Who hosted a session, and what they are paid.
 * @param {Settlement} settlement
 * @param {() => Attendee[]} readGoing
 */
async function hostingFields({ quest, host_reward: paid, forgiven }, readGoing) {
  const field = await hostField(quest, false);
  const before = paidHost(hostOf(quest), field.masterId, quest.hunters);
  const chosen = () => field.read()[0] ?? hostOf(quest);
  const after = () => paidHost(chosen(), field.masterId, readGoing());
  const reward = hostRewardFields(before || paid ? paid : rulebook().host_reward, after);
  return {
    element: h(
      "div",
      "collapsibles",
      collapsible(() => ["Host", isolated(chosen()?.name ?? "nobody")], field.element),
      reward.element,
    ),
    preview: reward.preview,
    read: () => ({ host_id: chosen()?.id === quest.host_id ? undefined : chosen()?.id, host_reward: reward.read() }),
    lines: () =>
      [before, after()?.id === before?.id ? undefined : after()].flatMap((host) => {
        if (!host) return [];
        const due = host.id === after()?.id ? [{ ...reward.due(), loot: [] }] : [];
        const change = difference(due, host === before && paid ? [paid] : [], ofHunter(forgiven, host.id));
        const text = awardText(change, ["will receive", "will give back"]);
        return text ? `For hosting, ${isolated(host.name)} ${text}.` : [];
      }),
  };
}

/**
 * @template {{ hunter_id?: number | null }} T
 * @param {T[]} list
 * @param {number} hunterId
 */
function ofHunter(list, hunterId) {
  return list.find((entry) => entry.hunter_id === hunterId);
}

/**
 * A sentence for each hunter who will gain or lose something.
 * @param {Settlement} settlement
 * @param {Attendee[]} going
 * @param {(hunterId: number) => (Bundle | undefined)[]} due
 * @param {Item[]} items
 */
function changeLines({ quest, payouts, awards, forgiven }, going, due, items) {
  const removed = quest.hunters.filter(({ id }) => going.every((hunter) => hunter.id !== id));
  return [...going, ...removed].flatMap(({ id, name }) => {
    const paid = [ofHunter(payouts, id), ofHunter(awards, id)];
    const change = difference(due(id), paid, ofHunter(forgiven, id));
    // A deleted item does not move. One that the form is about to create has no id yet.
    change.loot = change.loot.filter((stack) => !stack.item_id || items.some((item) => item.id === stack.item_id));
    const text = awardText(change, ["will receive", "will give back"]);
    return text ? `${isolated(name)} ${text}.` : [];
  });
}

/**
 * What was forgiven is still theirs, so it counts towards a gain.
 * @param {(Bundle | undefined)[]} due
 * @param {(Bundle | undefined)[]} paid
 * @param {Bundle | undefined} forgiven
 * @returns {Bundle}
 */
function difference(due, paid, forgiven) {
  /** @param {(bundle: Bundle) => number | undefined} amountIn */
  function changeOf(amountIn) {
    const total = (/** @type {(Bundle | undefined)[]} */ bundles) =>
      bundles.reduce((sum, bundle) => sum + ((bundle && amountIn(bundle)) || 0), 0);
    const change = total(due) - total(paid);
    return change > 0 ? Math.max(change - total([forgiven]), 0) : change;
  }
  const keyOf = (/** @type {Bundle["loot"][number]} */ stack) => stack.item_id || stack.name;
  const stacks = new Map(
    [...paid, ...due].flatMap((bundle) => bundle?.loot ?? []).map((stack) => [keyOf(stack), stack]),
  );
  return {
    amount_coppers: changeOf((bundle) => bundle.amount_coppers),
    renown: changeOf((bundle) => bundle.renown),
    loot: [...stacks].map(([key, stack]) => ({
      ...stack,
      quantity: changeOf((bundle) => bundle.loot.find((other) => keyOf(other) === key)?.quantity),
    })),
  };
}
