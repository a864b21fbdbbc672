// Shows a hunter toasts for the events that concern them: live, or when they next open the app.

import { onChange } from "../../core/api/changes.js";
import { api } from "../../core/api/client.js";
import { ApiError, nullOn } from "../../core/api/problem.js";
import { serverNow } from "../../core/api/server-clock.js";
import { currentSignIn } from "../../core/auth/sign-in.js";
import { awardText, bundleText } from "../../core/format/bundles.js";
import { powerText } from "../../core/format/terms.js";
import { capitalised, isolated, numberText, quoted } from "../../core/format/text.js";
import { startTimeText } from "../../core/format/time.js";
import { toast } from "../../ui/toast.js";
import { actorName, isRelease } from "../quest/quest.js";

/** @import { EventData, GuildEvent, Quest } from "../../core/api/types.js" */

const EVENTS_LOOKED_BACK = 100;

/** @type {Record<string, Quest["state"]>} Shown only while the quest is in this state. */
const ONLY_WHILE = { "quest.starting": "available", "quest.taken": "taken", "quest.tasks_finished": "taken" };

/** @type {Record<string, (data: EventData, event: GuildEvent) => string>} */
const MESSAGES = {
  "quest.submitted": ({ title }) => `Time ran out for ${quoted(title)}. Its tasks were done, so it waits for review.`,
  "quest.expired": (data) => `Time ran out for ${quoted(data.title)}. ${aftermathText(data)}`,
  "quest.taken": ({ title }) => `${quoted(title)} has begun. It is under My quests.`,
  "quest.tasks_finished": ({ title }) => `Every task of ${quoted(title)} is done. Submit it under My quests.`,
  "quest.seated": ({ title }) => `A seat has come free: you are going to ${quoted(title)}.`,
  "quest.sign_up_left": ({ title }, event) => `${actorName(event)} took you off the sign-ups of ${quoted(title)}.`,
  "quest.starting": ({ title, starts_at: time }) => `${quoted(title)} starts ${time ? startTimeText(time) : "soon"}.`,
  "quest.rejected": ({ title }, event) =>
    `${quoted(title)} was sent back. ${actorName(event)}’s note is under My quests.`,
  "quest.abandoned": abandonment,
  "quest.completed": ({ title, reward_coppers: reward }) =>
    `${quoted(title)} is complete${reward ? ", and you have been paid" : ""}.`,
  "hunter.grew": ({ power }) => `You have reached ${powerText(power)}!`,
  "award.given": (award) => `You ${awardText(award)}: ${quoted(award.reason)}`,
  "gift.given": (gift) =>
    `${isolated(gift.from_name)} gave you ${bundleText(gift)}${gift.memo ? `: ${quoted(gift.memo)}` : "."}`,
  "offer.created": ({ from_name: sender, party_name: party, give, want }) =>
    give
      ? `${isolated(sender)} offers you ${bundleText(give)} for ${bundleText(want)}. Answer under Members.`
      : `${isolated(sender)} asks you into ${quoted(party ?? "")}. Answer under Members.`,
  "offer.accepted": ({ to_name: receiver, party_name: party, want }) =>
    want
      ? `${isolated(receiver)} has accepted your trade. You got ${bundleText(want)}.`
      : `${isolated(receiver)} has joined you in ${quoted(party ?? "")}.`,
  "offer.closed": (offer) => `${isolated(offer.to_name)} has declined your offer.`,
  "hero.leveled_up": (hero) => `Your ${capitalised(hero.class)} has reached level ${numberText(hero.level)}!`,
  "hero.fainted": (hero) => `Your ${capitalised(hero.class)} has fainted, and is gone. Create a new one under Hero.`,
};

/**
 * @param {EventData} data
 * @param {GuildEvent} event
 */
function abandonment(data, event) {
  const { title, taken_by: holder } = data;
  const released = `released you from ${quoted(title)}. ${aftermathText(data)}`;
  if (isRelease(event)) return `${actorName(event)} ${released}`;
  const via = event.actor?.via;
  if (via && via.kind !== "hunter") return `The Guild Master ${released}`;
  if (holder?.kind === "hunter") return `${isolated(via?.name)} ${released}`;
  return `${isolated(event.actor?.name)} gave up ${quoted(title)} for your ${holder?.kind}.`;
}

/** @param {EventData} data */
function aftermathText({ run_of: repeatableId }) {
  return repeatableId ? "That run does not count." : "It is back on the board.";
}

/**
 * @param {number} id The hunter.
 * @param {AbortSignal} signal
 */
export function notifyHunter(id, signal) {
  const storageKey = `guildhall.news.${id}`;
  const notifiedUntil = () => Number(localStorage.getItem(storageKey));
  if (!notifiedUntil()) localStorage.setItem(storageKey, String(serverNow()));
  /** @type {Set<string>} */
  const notified = new Set();

  /** @param {GuildEvent} event */
  async function consider(event) {
    const describe = MESSAGES[event.type];
    if (!describe || notified.has(event.cursor)) return;
    notified.add(event.cursor);
    const isRelevant = await concerns(id, event);
    if (signal.aborted) return;
    localStorage.setItem(storageKey, String(Math.max(notifiedUntil(), Date.parse(event.created_at))));
    const tone = /^(quest\.(completed|taken)|offer\.|gift\.|award\.)/.test(event.type) ? "good" : "lasting";
    if (isRelevant) toast(describe(/** @type {EventData} */ (event.data), event), tone);
  }

  // A new stream starts at the present, so missed events have to be fetched.
  async function catchUp() {
    const since = notifiedUntil();
    const { items } = await api.get("/events", { query: { order: "desc", limit: EVENTS_LOOKED_BACK } });
    for (const event of items.reverse()) if (Date.parse(event.created_at) > since) await consider(event);
  }

  onChange(({ event, isOwn }) => {
    if (isOwn) return;
    (event ? consider(event) : catchUp()).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      // The next stream tries again.
      if (event) notified.delete(event.cursor);
    });
  }, signal);
}

/**
 * @param {number} id
 * @param {GuildEvent} event
 */
async function concerns(id, { type, actor, data }) {
  const { hunter_id: owner, from_id: sender, to_id: receiver, ...quest } = /** @type {EventData} */ (data);
  if (/^(hero\.|hunter\.grew|award\.given|quest\.seated)/.test(type)) return owner === id;
  if (type === "offer.created" || type === "gift.given") return receiver === id;
  if (type.startsWith("offer.")) return sender === id && actor?.id === receiver;
  if (type === "quest.submitted" && actor) return false;
  if (type === "quest.taken" && quest.taken_by?.kind !== "company") return false;
  const isByUser = !actor?.via || (actor.via.kind === "hunter" && actor.via.id === currentSignIn()?.hunterId);
  const isOwnAction = actor?.kind === "hunter" && actor.id === id && isByUser;
  if (isOwnAction && type !== "quest.expired") return false;
  if (type === "quest.sign_up_left") return owner === id;
  const isTheirs = quest.hunters?.some((hunter) => hunter.id === id);
  const stillIn = ONLY_WHILE[type];
  return isTheirs && (!stillIn || (await stateOf(quest.quest_id)) === stillIn);
}

/** @param {number} id The quest. */
async function stateOf(id) {
  return (await api.get("/quests/{id}", { path: { id } }).catch(nullOn("not_found")))?.state;
}
