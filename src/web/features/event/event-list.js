import { awardText, bundleText } from "../../core/format/bundles.js";
import { moneyText } from "../../core/format/money.js";
import { powerText } from "../../core/format/terms.js";
import { capitalised, count, isolated, listed, numberText } from "../../core/format/text.js";
import { dateTimeText } from "../../core/format/time.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { link, rows } from "../../ui/layout.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";

/** @import { EventData, GuildEvent } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { IconName } from "../../ui/icons.js" */

/** @type {Record<string, IconName>} */
const ICONS = {
  guild: "hall",
  rulebook: "book",
  hunter: "hunter",
  "hunter.grew": "spark",
  party: "party",
  proposal: "calendar",
  quest: "scroll",
  "quest.completed": "flag",
  "quest.signed_up": "calendar",
  "quest.sign_up_left": "calendar",
  "quest.seated": "calendar",
  "quest.starting": "calendar",
  "quest.reminder": "calendar",
  "quest.unseated": "calendar",
  "quest.seats_given": "calendar",
  "quest.rescheduled": "calendar",
  "quest.cancelled": "calendar",
  money: "purse",
  hero: "sword",
  "hero.leveled_up": "spark",
  gear: "head",
  loadout: "head",
  shop: "shop",
  item: "bag",
  award: "spark",
  counter: "crown",
  gift: "bag",
  spending: "purse",
  api_key: "key",
  invitation: "letter",
  offer: "letter",
  import: "sheet",
  webhook: "horn",
};

/** @param {string | null | undefined} name */
const named = (name) => h("strong", {}, isolated(name));
/** @param {EventData} data */
const quest = (data) => link(`#/quests/${data.quest_id}`, data.title);
/**
 * An abandoned or expired run is deleted, so this links to its repeatable quest.
 * @param {EventData} data
 */
const leftQuest = (data) => link(`#/quests/${data.run_of ?? data.quest_id}`, data.title);
/** @param {EventData} data */
const taker = (data) => named(data.taken_by?.name);
/** @param {EventData} data */
const hunter = (data) => named(data.hunter_name);
/** @param {EventData} data */
const hero = (data) => [hunter(data), `’s ${capitalised(data.class)}`];

/** @type {Record<string, (data: EventData, event: GuildEvent) => Child>} */
const SENTENCES = {
  "guild.updated": () => "The guild’s charter was amended.",
  "rulebook.updated": () => "The rulebook was amended.",
  "hunter.created": (data) => [hunter(data), " joined the guild."],
  "hunter.updated": (data) => [hunter(data), "’s guild card was amended."],
  "hunter.grew": (data) => [hunter(data), ` reached ${powerText(data.power)}.`],
  "hunter.deleted": (data) => [hunter(data), " left the guild."],
  "hunter.suspended": (data) => [hunter(data), " was suspended."],
  "hunter.reinstated": (data) => [hunter(data), " was reinstated."],
  "hunter.erased": () => "A hunter was erased from the guild’s history.",
  "hunter.submitted": (data) => [hunter(data), " asked for approval."],
  "hunter.approved": (data) => [hunter(data), " was approved."],
  "hunter.rejected": (data) => [hunter(data), " was sent back to their player."],
  "proposal.created": (data) => [named(data.proposer_name), " proposed ", named(data.title), "."],
  "proposal.updated": (data) => ["The interest in ", named(data.title), " changed."],
  "proposal.accepted": (data) => ["The proposal ", quest(data), " became a session."],
  "proposal.declined": (data) => ["The proposal ", named(data.title), " was declined."],
  "proposal.deleted": (data) => ["The proposal ", named(data.title), " was withdrawn."],
  "party.created": (data) => [named(data.party_name), ` was formed of ${listed(data.member_names)}.`],
  "party.updated": (data) => [named(data.party_name), " was changed."],
  "party.deleted": (data) => [named(data.party_name), " was disbanded."],
  "quest.opened": (data) => [quest(data), " opened."],
  "quest.closed": (data) => [quest(data), " closed."],
  "quest.created": (data) => [quest(data), " was posted."],
  "quest.updated": (data) => [quest(data), " was amended."],
  "quest.deleted": (data) => [named(data.title), " was torn up."],
  "quest.taken": (data) => [taker(data), " took ", quest(data), "."],
  "quest.submitted": (data) => [taker(data), " submitted ", quest(data), " for review."],
  "quest.completed": (data) => [
    taker(data),
    " completed ",
    quest(data),
    data.reward_coppers ? ` for ${moneyText(data.reward_coppers)}.` : ".",
  ],
  "quest.amended": (data) => ["The settlement of ", quest(data), " was corrected."],
  "quest.rejected": (data) => [quest(data), " was sent back to ", taker(data), "."],
  "quest.abandoned": (data, event) =>
    isRelease(event)
      ? [`${actorName(event)} released `, taker(data), " from ", leftQuest(data), "."]
      : [taker(data), " gave up ", leftQuest(data), "."],
  "quest.expired": (data) => [taker(data), " ran out of time for ", leftQuest(data), "."],
  "quest.tasks_finished": (data) => [taker(data), " finished every task of ", quest(data), "."],
  "quest.signed_up": (data) => [hunter(data), " signed up for ", quest(data), "."],
  "quest.sign_up_left": (data) => [hunter(data), " is no longer signed up for ", quest(data), "."],
  "quest.seated": (data) => [hunter(data), " got a seat at ", quest(data), "."],
  "quest.unseated": (data) => [hunter(data), " lost their seat at ", quest(data), "."],
  "quest.seats_given": (data) => ["The seats of ", quest(data), " were given out."],
  "quest.rescheduled": (data) => [
    quest(data),
    data.starts_at && data.starts_at !== data.previous_starts_at
      ? ` was moved to ${dateTimeText(data.starts_at)}.`
      : " was moved.",
  ],
  "quest.cancelled": (data) =>
    data.reason ? [quest(data), ` was cancelled: ${isolated(data.reason)}`] : [named(data.title), " was cancelled."],
  "quest.reminder": (data) => [quest(data), " starts within a day."],
  "quest.starting": (data) => [quest(data), " starts within the hour."],
  "money.adjusted": (data) => [
    named(data.hunter_name ?? "The treasury"),
    ` ${data.amount_coppers < 0 ? "lost" : "received"} ${moneyText(Math.abs(data.amount_coppers))}: ${isolated(data.reason)}`,
  ],
  "hero.created": (data) => [hunter(data), ` has a new ${capitalised(data.class)}.`],
  "hero.updated": (data) => [hero(data), " was changed."],
  "hero.deleted": (data) => [hero(data), " was retired."],
  "hero.healed": (data) => [hero(data), ` healed to ${numberText(data.health)} health.`],
  "hero.damaged": (data) => [hero(data), ` was hurt, down to ${numberText(data.health)} health.`],
  "hero.fainted": (data) => [hero(data), " fainted."],
  "hero.gained_experience": (data) => [hero(data), " gained experience."],
  "hero.leveled_up": (data) => [hero(data), ` reached level ${numberText(data.level)}.`],
  "gear.created": (data) => [hunter(data), ` received ${isolated(data.gear_name)}.`],
  "gear.updated": (data) => [hunter(data), ` changed who can see ${isolated(data.gear_name)}.`],
  "gear.deleted": (data) => [hunter(data), ` parted with ${isolated(data.gear_name)}.`],
  "loadout.updated": (data) => [
    hunter(data),
    data.gear_name ? ` put on ${isolated(data.gear_name)}.` : ` took off their ${data.slot} gear.`,
  ],
  "shop.item_created": (data) => ["The shop now sells ", named(data.item_name), "."],
  "shop.item_updated": (data) => ["The shop changed its offer of ", named(data.item_name), "."],
  "shop.item_deleted": (data) => ["The shop stopped selling ", named(data.item_name), "."],
  "shop.item_opened": (data) => ["The shop’s offer of ", named(data.item_name), " opened."],
  "shop.item_closed": (data) => ["The shop’s offer of ", named(data.item_name), " closed."],
  "shop.purchased": ({ quantity = 1, price_items: asked = [], ...data }) => [
    hunter(data),
    ` bought ${quantity > 1 ? `${quantity} × ` : ""}${isolated(data.item_name)}`,
    ` for ${bundleText({ amount_coppers: data.price_coppers, loot: asked }) || moneyText(0)}.`,
  ],
  "item.created": (data) => ["The item ", named(data.item_name), " was listed."],
  "item.updated": (data) => ["The item ", named(data.item_name), " was changed."],
  "item.deleted": (data) => ["The item ", named(data.item_name), " was struck off."],
  "award.given": (data) => [hunter(data), ` ${awardText(data)}: ${isolated(data.reason)}`],
  "award.corrected": (data) => [
    hunter(data),
    ` ${awardText(data) || "kept everything"} when an award was corrected: ${isolated(data.reason)}`,
  ],
  "counter.corrected": (data) => [
    hunter(data),
    "’s count of ",
    named(data.key),
    ` was corrected to ${numberText(data.total)}.`,
  ],
  "counter.deleted": (data) => ["The counter ", named(data.key), " was deleted."],
  "gift.given": (data) => [named(data.from_name), " gave ", named(data.to_name), ` ${bundleText(data)}.`],
  "spending.made": (data) => [hunter(data), ` spent ${bundleText(data)}: ${isolated(data.memo)}`],
  "api_key.created": (data) => ["The key ", named(data.api_key_name), " was made."],
  "api_key.deleted": (data) => ["The key ", named(data.api_key_name), " was revoked."],
  "webhook.created": (data) => ["A webhook to ", named(data.host), " was added."],
  "webhook.updated": (data) => ["The webhook to ", named(data.host), data.paused ? " is paused." : " was changed."],
  "webhook.deleted": (data) => ["The webhook to ", named(data.host), " was deleted."],
  "webhook.paused": (data) => ["The webhook to ", named(data.host), ` has paused itself. ${data.reason}`],
  "invitation.created": (data) =>
    data.hunter_name
      ? ["A password link was made for ", hunter(data), "."]
      : data.invitation_id
        ? "An invitation was made."
        : `The roll’s links were made: ${count(data.links, "link")}.`,
  "invitation.used": (data) => [hunter(data), " came in by a link."],
  "invitation.deleted": () => "An invitation was withdrawn.",
  "offer.created": (data) =>
    data.give
      ? [
          named(data.from_name),
          " offered ",
          named(data.to_name),
          ` ${bundleText(data.give)} for ${bundleText(data.want)}.`,
        ]
      : [named(data.from_name), " asked ", named(data.to_name), " into ", named(data.party_name), "."],
  "offer.accepted": (data) => [named(data.to_name), " accepted the offer of ", named(data.from_name), "."],
  "offer.closed": (data) => ["The offer of ", named(data.from_name), " to ", named(data.to_name), " was closed."],
  "import.completed": (data) =>
    `A spreadsheet of ${data.kind} was imported: ${numberText(data.created)} new, ${numberText(data.updated)} updated.`,
};

/** @param {GuildEvent[]} events */
export function eventList(events) {
  return h("div", "events", rows(events, eventRow));
}

export function noEvents() {
  return empty("book", "Nothing has happened yet", "Every change in the guild is written here.");
}

/** @param {GuildEvent} event */
function eventRow(event) {
  const { cursor, type, data, created_at: time } = event;
  const [subject = ""] = type.split(".");
  // The server may add types of event at any time.
  const sentence = SENTENCES[type]?.(/** @type {EventData} */ (data), event) ?? capitalised(type.replace(/[._]/g, " "));
  const agents = actorNames(event).map(isolated).join(", through ");
  return {
    key: cursor,
    lead: icon(ICONS[type] ?? ICONS[subject] ?? "quill"),
    title: sentence,
    detail: [ago(time), agents && ` · by ${agents}`],
  };
}

/**
 * Who caused the event, except the Guild Master and the subject of the sentence.
 * @param {GuildEvent} event
 */
function actorNames({ type, actor, data }) {
  if (!actor) return [];
  const { hunter_id: owner, taken_by: holder } = /** @type {EventData} */ (data);
  const isSubject =
    /^(gift\.|proposal\.created|offer\.(created|accepted)|quest\.(taken|submitted))/.test(type) ||
    actor.id === (holder?.kind === "hunter" ? holder.id : owner);
  const isNamed = actor.kind === "api_key" || (actor.kind === "hunter" && !isSubject);
  return [...(isNamed ? [actor.name] : []), ...(actor.via ? [actor.via.name] : [])];
}

/**
 * Whether someone else released the quest, as opposed to a participant giving it up.
 * @param {GuildEvent} abandonment
 */
function isRelease({ actor, data }) {
  if (actor?.kind !== "hunter") return true;
  const { taken_by: holder, hunters } = /** @type {EventData} */ (data);
  if (holder?.kind === "hunter") return holder.id !== actor.id;
  // Events from before quests named their hunters have none.
  return hunters?.length > 0 && !hunters.some(({ id }) => id === actor.id);
}

/** @param {GuildEvent} event */
function actorName({ actor }) {
  return actor?.kind === "hunter" || actor?.kind === "api_key" ? isolated(actor.name) : "The Guild Master";
}
