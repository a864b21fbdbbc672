// Completes a quest in one form: attendance, recap, the shared reward and individual awards.

import { api } from "../../core/api/client.js";
import { ApiError } from "../../core/api/problem.js";
import { isOwn, may } from "../../core/auth/current-user.js";
import { bundleBody, bundleText } from "../../core/format/bundles.js";
import { renownWord } from "../../core/format/terms.js";
import { capitalised, count, isolated, joined, listed, numberText, quoted } from "../../core/format/text.js";
import { countsRenown, rulebook } from "../../core/rulebook.js";
import { formDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { collapsible } from "../../ui/form/collapsible.js";
import { grouped, moneyField, numberField, orNull, textField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";
import { callout } from "../../ui/states.js";
import { allItems } from "../economy/items.js";
import { lootField, withNewItems } from "../economy/loot-field.js";
import { ifQuestUnchanged } from "./if-unchanged.js";
import { settlementText } from "./lifecycle.js";
import { isHeld, taskName, unfinishedTasks } from "./quest.js";
import { attendanceField } from "./session/attendance-field.js";
import { hostRewardFields, hostRewardText, paidHost } from "./session/host-reward.js";
import { hostOf, signUpsOf } from "./session/sessions.js";

/** @import { Item, Quest, Settlement } from "../../core/api/types.js" */
/** @import { CreateItems } from "../economy/loot-field.js" */

/** @typedef {{ id: number, name: string }} Attendee */

const OWN_AFFAIR = "You cannot pay yourself or your own characters. Ask another officer to settle it.";

/** @param {Quest} quest */
export async function settleQuest(quest) {
  const [signUps, items, guild] = await Promise.all([
    isHeld(quest) ? null : signUpsOf(quest),
    allItems(),
    quest.host_id ? api.get("/guild") : null,
  ]);
  const attendance = signUps && attendanceField("Who came", signUps);
  const attendees = () => attendance?.read() ?? quest.hunters;
  const hasOwn = () => attendees().some(({ id }) => isOwn(id));
  const result = resultField(quest);
  const pay = may("rewards") ? payFields(quest) : undefined;
  const awards = may("rewards") ? awardFields(items) : undefined;
  const host = () => (guild ? paidHost(hostOf(quest), guild.master.id, attendees()) : undefined);
  const hostReward = hostRewardFields(rulebook().host_reward, host);
  const summary = h("div", { role: "status" });

  formDialog(`Settle ${quoted(quest.title)}`, {
    content: [
      tasksWarning(quest),
      attendance?.element ?? h("p", {}, `Played by ${listed(quest.hunters.map(({ name }) => name))}.`),
      result.element,
      pay?.element,
      awards?.element,
      hostReward.element,
    ],
    summary,
    submitLabel: "Settle and pay",
    preview() {
      awards?.showFor(attendees());
      hostReward.preview();
      if (hasOwn()) return setChildren(summary, callout("warning", OWN_AFFAIR));
      const forHost = host() && hostRewardText(hostReward.due());
      const extras = [awards?.text(attendees()), forHost && ` ${isolated(host()?.name)} gets ${forHost} for hosting.`];
      setChildren(
        summary,
        attendees().length > 0 && callout("plain", shareText(quest, pay?.read(), attendees()), extras),
      );
    },
    async submit() {
      const ids = attendance?.ids();
      if (hasOwn()) throw fieldError("hunter_ids", OWN_AFFAIR);
      const settlement = await withNewItems(async (create) => {
        const given = await awards?.make(attendees(), create);
        const body = {
          hunter_ids: ids,
          result: result.read().trim() || undefined,
          ...pay?.read(),
          awards: given,
          host_reward: hostReward.read(),
        };
        return ifQuestUnchanged(quest, (etag) =>
          api.post("/quests/{id}/settle", { path: { id: quest.id }, body, etag }),
        ).catch((error) => byHunter(error, given));
      });
      return settlementText(settlement);
    },
  });
}

/** @param {Quest} quest */
function tasksWarning(quest) {
  const open = unfinishedTasks(quest).map(
    (task) => `${isolated(taskName(task))} is at ${numberText(task.done)} of ${numberText(task.count)}`,
  );
  return open.length > 0 && callout("warning", `Not finished: ${joined(open)}. Settling pays in full all the same.`);
}

/** @param {Quest} quest */
export function resultField(quest) {
  return textField({
    name: "result",
    label: quest.seats ? "Recap" : "Result",
    long: true,
    value: quest.result,
    hint: quest.seats ? "Optional. Every member can read it." : "Optional.",
  });
}

/**
 * Reads only what differs from the quest's own terms.
 * @param {Quest} quest
 */
export function payFields(quest) {
  const reward = moneyField({ name: "reward_coppers", label: "Reward, shared equally", value: quest.reward_coppers });
  const renown = numberField({
    name: "renown",
    label: `${capitalised(renownWord())} for each hunter`,
    value: quest.renown,
  });
  renown.element.hidden = !countsRenown() && !quest.renown;
  const changed = (/** @type {number | null} */ typed, /** @type {number} */ own) =>
    (typed ?? 0) === own ? undefined : (typed ?? 0);
  return {
    element: h("div", "form", reward.element, renown.element),
    read: () => ({
      reward_coppers: changed(reward.read(), quest.reward_coppers),
      renown: changed(orNull(renown.read()), quest.renown),
    }),
  };
}

/**
 * A collapsible section for each hunter, which keeps its values while they are unticked.
 * @param {Item[]} items
 * @param {Settlement["awards"]} [given]
 */
export function awardFields(items, given = []) {
  const list = h("div", "collapsibles");
  /** @type {Map<number, ReturnType<typeof awardSection>>} */
  const sections = new Map();
  const element = grouped({ name: "awards", label: "Each one’s loot", hint: "On top of their share." }, list);
  return {
    element,

    /** @param {number} hunterId */
    readFor: (hunterId) => sections.get(hunterId)?.read(),

    /** @param {Attendee[]} attendees */
    showFor(attendees) {
      for (const attendee of attendees.filter(({ id }) => !sections.has(id))) {
        const added = awardSection(
          attendee,
          items,
          given.find((award) => award.hunter_id === attendee.id),
        );
        sections.set(attendee.id, added);
        list.append(added.element);
      }
      for (const [id, award] of sections) award.element.hidden = !attendees.some((attendee) => attendee.id === id);
      element.hidden = !attendees.length;
    },

    /** @param {Attendee[]} attendees */
    text(attendees) {
      const extras = attendees.flatMap(({ id, name }) => {
        const goods = bundleText(sections.get(id)?.read());
        return goods ? `${isolated(name)} gets ${goods}` : [];
      });
      return extras.length > 0 && ` On top of that, ${extras.join("; ")}.`;
    },

    /**
     * @param {Attendee[]} attendees
     * @param {CreateItems} create
     */
    async make(attendees, create) {
      const awards = [];
      for (const { id } of attendees) {
        const award = sections.get(id)?.read();
        if (!award || !(award.amount_coppers || award.renown || award.loot.length)) continue;
        const goods = bundleBody({ ...award, loot: await create(award.loot) });
        awards.push({ hunter_id: id, ...goods, renown: award.renown || undefined });
      }
      return awards.length ? awards : undefined;
    },
  };
}

/**
 * @param {Attendee} attendee
 * @param {Item[]} items
 * @param {Settlement["awards"][number]} [given]
 */
function awardSection({ id, name }, items, given) {
  const existing = given?.loot.filter((stack) => items.some((item) => item.id === stack.item_id));
  const loot = lootField({ name: `awards.${id}.loot`, label: "Items", allowsNew: true, value: existing }, items);
  const money = moneyField({
    name: `awards.${id}.amount_coppers`,
    label: "Extra money",
    value: given?.amount_coppers || null,
  });
  const renown = numberField({
    name: `awards.${id}.renown`,
    label: `Extra ${renownWord()}`,
    value: given?.renown || null,
  });
  renown.element.hidden = !countsRenown() && !given?.renown;
  const read = () => ({ amount_coppers: money.read() ?? 0, renown: renown.read() || 0, loot: loot.read() });
  const content = [loot.element, money.element, renown.element];
  return { element: collapsible(() => [isolated(name), bundleText(read()) || "nothing more"], content), read };
}

/**
 * The server's errors identify an award by index, and the form's fields by hunter id.
 * @param {unknown} error
 * @param {{ hunter_id: number }[]} [awards]
 * @returns {never}
 */
export function byHunter(error, awards) {
  if (error instanceof ApiError) {
    for (const fault of error.errors) {
      fault.field = fault.field?.replace(/(?<=^awards\.)\d+/, (place) => String(awards?.[Number(place)]?.hunter_id));
    }
  }
  throw error;
}

/**
 * @param {Quest} quest
 * @param {{ reward_coppers?: number, renown?: number } | undefined} changes
 * @param {Attendee[]} attendees
 */
function shareText(quest, changes, attendees) {
  const share = bundleText({
    amount_coppers: Math.floor((changes?.reward_coppers ?? quest.reward_coppers) / attendees.length),
    renown: changes?.renown ?? quest.renown,
    loot: quest.loot,
  });
  const whom = attendees.length > 1 ? `Each of ${count(attendees.length, "hunter")}` : isolated(attendees[0]?.name);
  return h("strong", {}, share ? `${whom} will receive ${share}.` : `${whom} will receive no share.`);
}
