import { bundleText } from "../../core/format/bundles.js";
import { moneyText } from "../../core/format/money.js";
import { isRankLetter, needsText, powerRangeText, powerWord, renownWord } from "../../core/format/terms.js";
import { capitalised, count, isolated, numberText } from "../../core/format/text.js";
import { durationText, startTimeText } from "../../core/format/time.js";
import { hasPassed } from "../../core/format/window.js";
import { coins } from "../../ui/coins.js";
import { description } from "../../ui/description.js";
import { h } from "../../ui/dom.js";
import { excerpt } from "../../ui/excerpt.js";
import { icon } from "../../ui/icons.js";
import { facts, link, outsideLink } from "../../ui/layout.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { countdown, fromNow } from "../../ui/relative-time.js";
import { kindOf, REPEAT_NAMES, STATE_NAMES, streakText } from "./quest.js";
import { SEATING_NAMES, seatsText } from "./session/sessions.js";
import { taskList } from "./tasks.js";

/** @import { Objective, PublicQuest, Quest } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

/**
 * Fields without a labelled line of their own: the card shows them in another way, or not at all.
 * @typedef {"id" | "title" | "description" | "objective" | "rank" | "state" | "tasks" | "starts_at" | "reward_coppers"
 *   | "reward_text" | "min_power_each" | "max_power_each" | "signed_up" | "created_at"
 *   | "description_blocks" | "seats_taken" | "awaits_seating"} NotAFact
 */

// Fills whole rows of two, three or four.
export const CARDS_PER_PAGE = 12;

/**
 * A quest's card on the board.
 * @param {PublicQuest & Partial<Quest>} quest
 * @param {object} [options]
 * @param {number} [options.share] What one hunter would be paid.
 * @param {string} [options.shareLabel]
 * @param {string} [options.href] Makes the title a link.
 * @param {boolean} [options.faded] For a quest that the user cannot take.
 * @param {Child} [options.footer]
 */
export function questCard(quest, { share, shareLabel, href, faded, footer } = {}) {
  const isSaidByTitle = quest.objective.type === "custom" && quest.objective.name === quest.title.trim();
  const isOpen = quest.state === "available";
  const tasks = taskList(quest);
  const card = h(
    "article",
    { class: "card-body", "aria-label": quest.title },
    h(
      "div",
      "card-kind",
      icon(quest.objective.type),
      kindOf(quest.objective) || "quest",
      rankSeal(quest.rank, "medium", quest.rank_name),
    ),
    h("h3", { dir: "auto" }, href ? link(href, quest.title) : quest.title),
    quest.starts_at && startTime(quest.starts_at),
    !isSaidByTitle && h("p", "objective", objectiveOf(quest.objective)),
    description(quest.title, quest, "description"),
    tasks && h("div", "card-tasks", tasks),
    facts([
      ["Host", quest.host_name && isolated(quest.host_name)],
      ["Where", quest.location && locationOf(quest.location)],
      ...Object.values(factsOf(quest)),
      ["Your streak", quest.repeat && quest.mine?.streak ? streakText(quest.mine.streak, quest.repeat) : null],
      ["Taken by", quest.taken_by?.name],
      ["Reward", share !== undefined && share !== quest.reward_coppers && coins(quest.reward_coppers)],
    ]),
    h("p", "reward", h("span", {}, share === undefined ? "Reward" : shareLabel), coins(share ?? quest.reward_coppers)),
    !isOpen && h("p", `state-stamp ${quest.state}`, STATE_NAMES[quest.state] ?? quest.state),
    footer && h("div", "card-footer", footer),
  );
  // Derived from the id, so that a card looks the same when others are removed.
  const tilt = `${(((quest.id * 7) % 5) - 2) * 0.35}deg`;
  const tear = `${30 + ((quest.id * 23) % 55)}%`;
  return h(
    "li",
    { class: faded ? "quest-card faded" : "quest-card", "data-key": quest.id, "--tilt": tilt, "--tear": tear },
    card,
  );
}

/**
 * The card's labelled lines. A new field of the API is a type error until it has one, or NotAFact lists it.
 * @param {PublicQuest & Partial<Quest>} quest
 * @returns {Record<Exclude<keyof PublicQuest, NotAFact>, [label: string, value: Child]>}
 */
function factsOf(quest) {
  const limit = quest.time_limit_seconds;
  const dueAt = quest.state === "taken" && quest.due_at;
  const isOpen = quest.state === "available";
  const most = quest.seats ?? quest.max_hunters;
  const each = most > 1 ? " each" : "";
  return {
    rank_name: ["Rank", !isRankLetter(quest.rank_name) && quest.rank_name],
    repeat: ["Repeats", quest.repeat && REPEAT_NAMES[quest.repeat].toLowerCase()],
    automatic: ["Pays", quest.automatic && "automatically"],
    streak_bonus: ["Streak bonus", streakBonusText(quest)],
    counts_toward: ["Counts toward", quest.counts_toward && isolated(quest.counts_toward)],
    min_power: ["Needs", !quest.automatic && (quest.seats ? powerRangeText(quest) : needsText(quest))],
    requires: ["Comes after", isOpen && quest.requires.length > 0 && count(quest.requires.length, "other quest")],
    max_hunters: [
      "Team",
      !quest.seats && !quest.automatic && (most === 1 ? "1 hunter" : `up to ${count(most, "hunter")}`),
    ],
    seats: ["Seats", isOpen && quest.seats && seatsText(quest)],
    seating: [
      "Seats go to",
      isOpen && quest.seating && quest.seating !== "first_come" && SEATING_NAMES[quest.seating].toLowerCase(),
    ],
    seating_at: ["Given out", isOpen && quest.awaits_seating && quest.seating_at && startTimeText(quest.seating_at)],
    opens_at: ["Opens", isOpen && quest.opens_at && !hasPassed(quest.opens_at) && startTimeText(quest.opens_at)],
    closes_at: [
      hasPassed(quest.closes_at) ? "Closed" : "Closes",
      isOpen && quest.closes_at && startTimeText(quest.closes_at),
    ],
    duration_seconds: ["Length", quest.duration_seconds && durationText(quest.duration_seconds, 4)],
    time_limit_seconds: ["Time", dueAt ? countdown(dueAt) : limit && durationText(limit, 4)],
    needs_review: ["Review", quest.needs_review && "before payment"],
    renown: [capitalised(renownWord()), quest.renown > 0 && `${numberText(quest.renown)}${each}`],
    loot: ["Loot", quest.loot.length > 0 && bundleText({ loot: quest.loot }) + each],
  };
}

/** @param {PublicQuest} quest */
function streakBonusText({ streak_bonus: bonuses, repeat }) {
  const how = (/** @type {number} */ streak) => repeat && (streak === 1 ? repeat : streakText(streak, repeat));
  return bonuses.map((bonus) => `${bundleText(bonus)} every ${how(bonus.streak)}`).join("; ");
}

/** @param {string} location */
function locationOf(location) {
  const isLink = /^https?:\/\/\S+$/i.test(location);
  return isLink ? outsideLink(location, location) : isolated(location);
}

/** @param {string} time */
function startTime(time) {
  return h(
    "p",
    "start-time",
    icon("calendar"),
    h("span", {}, h("strong", {}, startTimeText(time)), " ", fromNow(time)),
  );
}

/** @param {Child} cards */
export function cardList(cards) {
  return h("ul", "quest-cards", cards);
}

/**
 * The board that holds quest cards.
 * @param {string} title
 * @param {{ element: HTMLElement }} content
 */
export function board(title, content) {
  return h("section", { class: "board", "aria-label": title }, h("h2", "board-title", title), content.element);
}

/**
 * @param {string} heading
 * @param {string | null | undefined} text
 */
export function remark(heading, text) {
  return text && h("div", "remark", h("strong", {}, heading), excerpt(heading, text));
}

/**
 * @param {Objective} objective
 * @returns {Child}
 */
function objectiveOf(objective) {
  const target = h("strong", {}, isolated(objective.name));
  switch (objective.type) {
    case "gathering": {
      const value = typeof objective.value === "number" ? `, value ${numberText(objective.value)}` : "";
      return ["Gather ", target, ` (${objective.rarity}${value}).`];
    }
    case "escort": {
      const destination = objective.destination ? ` to ${isolated(objective.destination)}` : "";
      return ["Escort ", target, `${destination} (worth ${moneyText(objective.price_coppers)}).`];
    }
    case "subjugation":
      return ["Defeat ", target, ` (${powerWord()} ${numberText(objective.power)}).`];
    default:
      return target;
  }
}
