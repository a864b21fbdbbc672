import { api, getTagged } from "../api/client.js";
import { seal } from "../art/seal.js";
import { moneyText } from "../game/money.js";
import { questRankOf, rules } from "../game/rules.js";
import { durationText, SECONDS, splitDuration } from "../game/time.js";
import { count, quoted } from "../game/words.js";
import { coins } from "../parts/coins.js";
import { formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkField, moneyField, textField, unitsField } from "../ui/fields.js";
import { show } from "../ui/live.js";
import { callout } from "../ui/states.js";
import { editDialog } from "./edit.js";
import { objectiveFields } from "./objective.js";

/** @import { Objective, Quest } from "../api/types.js" */

export function postQuest() {
  const words = wordFields();
  const terms = termFields();
  formDialog("Post a quest", {
    content: [words.content, terms.content],
    preview: terms.preview,
    submitLabel: "Post quest",
    async submit() {
      const quest = await api.post("/quests", { body: { ...words.read(), ...terms.read() } });
      return `${quoted(quest.title)} is on the board.`;
    },
  });
}

/** @param {number} id */
export async function editQuest(id) {
  const reread = () => getTagged("/quests/{id}", id);
  const opened = await reread();
  const quest = opened.value;
  const words = wordFields(quest);
  const terms = quest.state === "available" ? termFields(quest) : undefined;
  editDialog("Edit quest", {
    content: [words.content, terms?.content ?? callout("plain", "The terms are fixed while a quest is off the board.")],
    preview: terms?.preview,
    opened,
    reread,
    read: () => ({ ...words.read(), ...terms?.read() }),
    async save(body, etag) {
      const saved = await api.patch("/quests/{id}", { path: { id }, body, etag });
      return `${quoted(saved.title)} is saved.`;
    },
  });
}

/** @param {Quest} [quest] */
function wordFields(quest) {
  const title = textField({ name: "title", label: "Title", required: true, value: quest?.title });
  const description = textField({ name: "description", label: "Description", long: true, value: quest?.description });
  return {
    content: [title.element, description.element],
    read: () => ({ title: title.read(), description: description.read().trim() || null }),
  };
}

/** @param {Quest} [quest] */
function termFields(quest) {
  const objective = objectiveFields(quest?.objective);
  const appraisal = h("div", { class: "appraisal", role: "status" });
  const reward = moneyField({
    name: "reward_coppers",
    label: "Reward",
    value: quest?.reward_coppers,
    hint: "Leave blank to pay the minimum.",
  });
  const limit = timeLimitField(quest?.time_limit_seconds);
  const review = checkField({
    name: "needs_review",
    label: "Review the result before paying",
    value: quest?.needs_review,
  });
  return {
    content: [objective.element, appraisal, reward.element, limit.element, review.element],
    preview: () => show(appraisal, appraise(objective.read())),
    read: () => ({
      objective: objective.read(),
      reward_coppers: reward.read() ?? questRankOf(objective.read())?.min_reward_coppers,
      time_limit_seconds: limit.read(),
      needs_review: review.read(),
    }),
  };
}

/** @param {number | null} [seconds] */
function timeLimitField(seconds) {
  const parts = seconds ? splitDuration(seconds) : undefined;
  /** @type {[string, number | undefined][]} */
  const units = [
    ["Days", parts?.day],
    ["Hours", parts?.hour],
    ["Minutes", parts?.minute],
    // Only a limit that was set through the API has seconds; they must survive an edit.
    ...(parts?.second ? [/** @type {[string, number]} */ (["Seconds", parts.second])] : []),
  ];
  const spec = { name: "time_limit_seconds", label: "Time limit", hint: "Leave blank for none." };
  const field = unitsField(spec, units, (amount) => durationText(amount, 4));
  const sizes = Object.values(SECONDS);
  return {
    element: field.element,
    read: () => field.read()?.reduce((sum, amount, index) => sum + amount * (sizes[index] ?? 0), 0) || null,
  };
}

/** @param {Objective} objective */
function appraise(objective) {
  const row = questRankOf(objective);
  if (row) {
    const needs = `Needs ${row.min_power} power and at most ${count(row.max_hunters, "hunter")}.`;
    const reward = h("p", {}, "Minimum reward: ", coins(row.min_reward_coppers));
    return [seal(row.rank), h("div", {}, h("p", {}, h("strong", {}, `Rank ${row.rank}. `), needs), reward)];
  }
  const lowest = rules().quest_ranks.at(-1);
  const advice =
    objective.type === "escort"
      ? `Goods must be worth at least ${moneyText(lowest?.min_goods_price_coppers ?? 0)}.`
      : `A monster must have at least ${lowest?.min_monster_power} power.`;
  return [seal(null), h("div", {}, h("p", {}, h("strong", {}, "No rank yet. "), advice))];
}
