import { api, getTagged } from "../../../core/api/client.js";
import { bundleText } from "../../../core/format/bundles.js";
import { moneyText } from "../../../core/format/money.js";
import { needsText, powerText, rankTitle, renownText, renownWord } from "../../../core/format/terms.js";
import { capitalised, count, listed, quoted } from "../../../core/format/text.js";
import { questRankOf } from "../../../core/ranks.js";
import { countsRenown, ranks, rulebook } from "../../../core/rulebook.js";
import { coins } from "../../../ui/coins.js";
import { formDialog } from "../../../ui/dialog.js";
import { h } from "../../../ui/dom.js";
import { editDialog } from "../../../ui/form/edit-dialog.js";
import { checkField, moneyField, numberField, orNull, textField } from "../../../ui/form/fields.js";
import { show } from "../../../ui/live.js";
import { rankSeal } from "../../../ui/rank-seal.js";
import { callout } from "../../../ui/states.js";
import { taskName } from "../quest.js";
import { durationField } from "./duration-field.js";
import { objectiveFields } from "./objective-fields.js";
import { optionFields, sendQuest } from "./option-fields.js";
import { NO_SESSION } from "./session-fields.js";

/** @import { NewQuest, Objective, Proposal, Quest } from "../../../core/api/types.js" */

/** @typedef {"external_id" | "metadata"} NotInForm Fields that only programs and spreadsheets set. */

export const postQuest = () => openQuestForm("Post a quest", "Post quest", false);
export const planSession = () => openQuestForm("Plan a session", "Post session", true);
export const acceptProposal = (/** @type {Proposal} */ proposal) =>
  openQuestForm("Plan a session", "Post session", true, proposal);

/**
 * @param {string} title
 * @param {string} submitLabel
 * @param {boolean} isSession
 * @param {Proposal} [proposal]
 */
async function openQuestForm(title, submitLabel, isSession, proposal) {
  const options = await optionFields(undefined, isSession, proposal?.starts_at);
  const texts = textFields(proposal);
  const signUps = proposal && callout("plain", "Those who are interested are signed up, if they are eligible.");
  const terms = termFields(texts.readTitle, options);
  formDialog(title, {
    content: [signUps, texts.content, terms.content],
    preview: terms.preview,
    submitLabel,
    async submit() {
      // A new field of the API is a type error here until the form reads it, or NotInForm lists it.
      /** @satisfies {Record<Exclude<keyof NewQuest, NotInForm>, unknown>} */
      const values = { ...texts.read(), ...terms.read(), proposal_id: proposal?.id };
      const quest = await sendQuest(values, (body) => api.post("/quests", { body }));
      return `${quoted(quest.title)} is on the board.`;
    },
  });
}

/** @param {number} id */
export async function editQuest(id) {
  const reread = () => getTagged("/quests/{id}", id);
  const opened = await reread();
  const quest = opened.value;
  const texts = textFields(quest);
  const terms = quest.state === "available" ? termFields(texts.readTitle, await optionFields(quest), quest) : undefined;
  editDialog("Edit quest", {
    content: [texts.content, terms?.content ?? callout("plain", "The terms are fixed while a quest is off the board.")],
    preview: terms?.preview,
    opened,
    reread,
    read: () => ({ ...texts.read(), ...terms?.read() }),
    conflictTexts: {
      host_id: (now) => `the host is now ${now.host_name ? quoted(now.host_name) : "nobody"}`,
      seating: () => "the seats are now given out in another way",
      streak_bonus: () => "the streak bonuses are now others",
      requires: () => "the prerequisites are now others",
      tasks: (now) => `the tasks are now ${listed(now.tasks.map(taskName)) || "none"}`,
      loot: (now) => `the loot is now ${bundleText({ loot: now.loot }) || "none"}`,
    },
    async save(changes, etag) {
      const values = { ...changes, ...(changes.seats === null && NO_SESSION) };
      const saved = await sendQuest(values, (body) => api.patch("/quests/{id}", { path: { id }, body, etag }));
      return `${quoted(saved.title)} is saved.`;
    },
  });
}

/** @param {Quest | Proposal} [quest] */
function textFields(quest) {
  const title = textField({ name: "title", label: "Title", required: true, value: quest?.title });
  const description = textField({
    name: "description",
    label: "Description",
    long: true,
    hint: "Links can be followed. Type **bold**, or start each line of a list with a dash.",
    value: quest?.description,
  });
  return {
    content: [title.element, description.element],
    readTitle: title.read,
    read: () => ({ title: title.read(), description: description.read().trim() || null }),
  };
}

/**
 * @param {() => string} readTitle
 * @param {Awaited<ReturnType<typeof optionFields>>} options
 * @param {Quest} [quest]
 */
function termFields(readTitle, options, quest) {
  const objective = objectiveFields(readTitle, quest?.objective);
  const rankPreview = h("div", { class: "rank-preview", role: "status" });
  const reward = moneyField({
    name: "reward_coppers",
    label: "Reward",
    value: quest?.reward_coppers,
    hint: "Leave blank to pay the minimum.",
  });
  const hasOwnRenown = quest && quest.renown !== questRankOf(quest.objective)?.renown;
  const renown = numberField({
    name: "renown",
    label: `${capitalised(renownWord())} for each hunter`,
    value: hasOwnRenown ? quest.renown : null,
    hint: "Leave blank to give its rank’s.",
  });
  renown.element.hidden = !countsRenown() && !quest?.renown;
  const limit = durationField(
    {
      name: "time_limit_seconds",
      label: "Time limit",
      value: quest?.time_limit_seconds,
      hint: "Leave blank for none.",
    },
    ["day", "hour", "minute"],
  );
  const review = checkField({
    name: "needs_review",
    label: "Review the result before paying",
    value: quest?.needs_review ?? rulebook().review_by_default,
  });
  const alwaysReviewed = callout(
    "plain",
    "Each result is reviewed before paying, since this quest has no tasks and can be taken any number of times.",
  );
  const hasTimeLimit = () => options.read().seats === null && !options.read().automatic;
  return {
    content: [
      options.first,
      objective.element,
      rankPreview,
      reward.element,
      renown.element,
      limit.element,
      review.element,
      alwaysReviewed,
      options.sections,
    ],
    preview() {
      options.preview();
      limit.element.hidden = !hasTimeLimit();
      review.element.hidden = options.mustBeReviewed() || options.read().automatic;
      alwaysReviewed.hidden = !options.mustBeReviewed();
      show(rankPreview, describeRank(objective.read(), options.read().seats));
    },
    read: () => ({
      objective: objective.read(),
      reward_coppers: reward.read() ?? questRankOf(objective.read())?.min_reward_coppers,
      renown: orNull(renown.read()),
      time_limit_seconds: hasTimeLimit() ? limit.read() : null,
      needs_review: (review.read() && !options.read().automatic) || options.mustBeReviewed(),
      ...options.read(),
    }),
  };
}

/**
 * @param {Objective} objective
 * @param {number | null} seats
 */
function describeRank(objective, seats) {
  const rank = questRankOf(objective);
  if (rank) {
    const row = { ...rank, max_hunters: seats ?? rank.max_hunters };
    const team = `at most ${count(row.max_hunters, "hunter")}`;
    const needs = needsText(row) ? `Needs ${needsText(row)} and ${team}.` : `For ${team}.`;
    const reward = row.min_reward_coppers > 0 && h("p", {}, "Minimum reward: ", coins(row.min_reward_coppers));
    const renown = row.renown > 0 && h("p", {}, `The rank gives ${renownText(row.renown)}.`);
    return [
      rankSeal(row.key),
      h("div", {}, h("p", {}, h("strong", {}, `${rankTitle(row.name)}. `), needs), reward, renown),
    ];
  }
  return [rankSeal(null), h("div", {}, h("p", {}, h("strong", {}, "No rank yet. "), minimumText(objective)))];
}

/**
 * What an objective of this type needs to have any rank.
 * @param {Objective} objective
 */
function minimumText({ type }) {
  for (const { herb_rarity: rarity, min_goods_price_coppers: price, min_monster_power: power } of ranks()) {
    if (type === "gathering" && rarity) return `A herb must be at least ${rarity}.`;
    if (type === "escort" && typeof price === "number") return `Goods must be worth at least ${moneyText(price)}.`;
    if (type === "subjugation" && typeof power === "number") return `A monster must have at least ${powerText(power)}.`;
  }
  return "The rulebook no longer has a rank for this.";
}
