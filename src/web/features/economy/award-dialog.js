import { api } from "../../core/api/client.js";
import { ApiError } from "../../core/api/problem.js";
import { isOwn } from "../../core/auth/current-user.js";
import { awardText, bundleBody } from "../../core/format/bundles.js";
import { renownWord } from "../../core/format/terms.js";
import { capitalised, count, listed } from "../../core/format/text.js";
import { dateTimeText } from "../../core/format/time.js";
import { formDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { checkField, choiceField, dateTimeField, numberField, textField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";
import { callout } from "../../ui/states.js";
import { huntersField, ROLL_SEARCH } from "../people/hunter-picker.js";
import { bundleFields } from "./bundle-fields.js";
import { allItems } from "./items.js";

const MAX_AWARDS = 500;
const MAX_NAMED = 4;

export async function giveAwards() {
  const items = await allItems();
  const hunters = huntersField({
    name: "hunters",
    label: "Hunters",
    most: MAX_AWARDS,
    except: isOwn,
    search: ROLL_SEARCH,
  });
  const direction = choiceField({
    name: "direction",
    label: "Change",
    options: [
      ["give", "Give to each"],
      ["take", "Take from each"],
    ],
  });
  const goods = bundleFields("", { items });
  const renown = numberField({ name: "renown", label: capitalised(renownWord()) });
  const reason = textField({
    name: "reason",
    label: "Reason",
    required: true,
    hint: "Written in the ledger for good.",
  });
  const earned = checkField({
    name: "earned",
    label: "Counts on the leaderboard",
    hint: "To take back one award exactly, use its Undo.",
  });
  const asOf = dateTimeField({
    name: "as_of",
    label: "Counts as of",
    hint: "Optional. A past time, in whose day, week and month it counts.",
  });
  const backdated = () => (earned.read() && asOf.read()) || undefined;
  const summary = h("div", { role: "status" });

  function read() {
    const sign = direction.read() === "give" ? 1 : -1;
    const { amount_coppers: coppers = 0, loot } = goods.read();
    return {
      amount_coppers: sign * coppers,
      renown: sign * renown.read() || 0,
      loot: loot.map((stack) => ({ ...stack, quantity: sign * stack.quantity })),
    };
  }
  function names() {
    const all = hunters.read().map((card) => card.name);
    return (all.length > MAX_NAMED ? count(all.length, "hunter") : listed(all)) + (all.length > 1 ? " each" : "");
  }

  formDialog("Award hunters", {
    content: [hunters, direction, goods, renown, reason, earned, asOf].map((field) => field.element),
    summary,
    submitLabel: "Write in ledger",
    preview() {
      const change = awardText(read(), ["will receive", "will lose"]);
      const effect =
        direction.read() === "take" && ` ${leaderboardText({ ...read(), earned: earned.read() }, backdated())}`;
      asOf.element.hidden = !earned.read();
      setChildren(summary, change && names() && callout("plain", h("strong", {}, `${names()} ${change}.`), effect));
    },
    async submit() {
      const award = read();
      if (!hunters.read().length) throw fieldError("hunters", "Choose at least one.");
      if (!awardText(award)) throw fieldError("amount_coppers", "Enter an amount, or something else to award.");
      const each = { ...bundleBody(award), renown: award.renown || undefined };
      const awards = hunters.read().map((card) => ({ hunter_id: card.id, ...each }));
      await api
        .post("/awards", { body: { reason: reason.read(), earned: earned.read(), as_of: backdated(), awards } })
        .catch(stripAwardIndex);
      return `${names()} ${awardText(award)}.`;
    },
  });
}

/**
 * What giving or undoing an award does to the leaderboard.
 * @param {{ amount_coppers: number, renown: number, earned: boolean }} award
 * @param {string} [asOf]
 */
export function leaderboardText({ amount_coppers: coppers, renown, earned }, asOf) {
  if (earned && (coppers || renown)) return `The leaderboard will change, as of ${asOf ? dateTimeText(asOf) : "now"}.`;
  return renown
    ? `On the leaderboard, only ${renownWord()} of all time will change.`
    : "The leaderboard will not change.";
}

/**
 * Every hunter gets the same award, so an error in any of them belongs to the same form field.
 * @param {unknown} error
 */
function stripAwardIndex(error) {
  if (error instanceof ApiError) {
    for (const fault of error.errors) fault.field = fault.field?.replace(/^awards\.\d+\./, "");
  }
  throw error;
}
