// The dry run that comes before every change of rulebook.

import { emitChange } from "../../../core/api/changes.js";
import { api, getTagged } from "../../../core/api/client.js";
import { isSame } from "../../../core/api/conditional-write.js";
import { ApiError, hasCode } from "../../../core/api/problem.js";
import { moneyText } from "../../../core/format/money.js";
import { powerText, powerWord, rankTitle, renownWord } from "../../../core/format/terms.js";
import { capitalised, count, listed, numberText, withNamesIsolated } from "../../../core/format/text.js";
import { button } from "../../../ui/buttons.js";
import { closeDialogs, closerOfOpenDialogs, formDialog, openDialog } from "../../../ui/dialog.js";
import { h } from "../../../ui/dom.js";
import { buttonRow, facts, rows, tag } from "../../../ui/layout.js";
import { callout } from "../../../ui/states.js";
import { toast } from "../../../ui/toast.js";

/** @import { Rulebook, RulebookChange } from "../../../core/api/types.js" */

const MAX_LISTED = 100;
const CONFLICT = "rulebook_conflict";

/** @type {Record<keyof Rulebook, string>} */
const PARTS = {
  words: "words",
  currency: "coins",
  quest_types: "types of quest",
  max_solo_quests: "solo quests held at once",
  review_by_default: "review",
  host_reward: "a host’s reward",
  ranks: "ranks",
  max_power: "growth",
  renown_for_power: "growth",
  party: "parties",
  time_zone: "time zone",
  heroes: "heroes",
  gear: "gear",
  gifts: "gifts",
  characters: "characters",
  players_propose: "proposals",
};

/**
 * Shows a rulebook's effects and offers to save it. Validation errors are thrown, for the form to show.
 * @param {Rulebook} draft
 * @param {object} [options]
 * @param {Rulebook} [options.basis] The guild's rulebook at the time the draft was started.
 * @param {string} [options.contested] The parts that someone else has changed since, and the draft changes too.
 * @param {() => void} [options.adjust] Opens the draft in the form, if it did not come from there.
 * @returns {Promise<void>}
 */
export async function reviewRulebook(draft, options = {}) {
  const { basis, contested, adjust } = options;
  const closeForm = closerOfOpenDialogs();
  const { value: inPlay, etag } = await getTagged("/guild/rulebook");
  const outcome = await api
    .put("/guild/rulebook", { body: draft, query: { dry_run: true }, isSlow: true })
    .catch((error) => (hasCode(error, CONFLICT) ? /** @type {ApiError} */ (error) : Promise.reject(error)));
  const adjustButton = adjust && button("Adjust it first", () => (closeDialogs(), adjust()), { icon: "quill" });
  if (outcome instanceof ApiError) return showConflicts(outcome, adjustButton);
  if (basis && keysChanged(basis, inPlay).length > 0) {
    const { merged, contested } = merge(basis, outcome.rulebook, inPlay);
    return reviewRulebook(merged, { basis: inPlay, contested, adjust });
  }

  const changed = partsText(keysChanged(inPlay, outcome.rulebook));
  if (!changed) {
    closeForm();
    return toast("The guild already plays by this rulebook.");
  }
  const again = () => reviewRulebook(draft, options);
  formDialog("Before you save", {
    content: [
      contested && callout("warning", `Someone else has just amended ${contested} too. Saving replaces their version.`),
      h("p", {}, h("strong", {}, "Nothing has changed yet."), ` This amends: ${changed}.`),
      outcome.purses_read_differently && purseWarning(inPlay, outcome.rulebook),
      ...characterWarnings(inPlay, outcome.rulebook),
      ...powerChanges(outcome),
      ...effectsOf(outcome),
      adjustButton && buttonRow(adjustButton),
    ],
    submitLabel: "Save rulebook",
    reopen: again,
    submit: () =>
      saveRulebook(draft, etag).catch((error) => (hasCode(error, CONFLICT) ? again() : Promise.reject(error))),
  });
}

/**
 * @param {Rulebook} draft
 * @param {string | undefined} etag
 */
export async function saveRulebook(draft, etag) {
  const closeForms = closerOfOpenDialogs();
  await api.put("/guild/rulebook", { body: draft, etag, isSlow: true });
  // Refreshes the screen without waiting for the event.
  emitChange({});
  closeForms();
  toast("The guild now plays by the new rulebook.");
}

/**
 * Applies to their rulebook only the parts that I changed.
 * @param {Rulebook} basis
 * @param {Rulebook} mine
 * @param {Rulebook} theirs
 */
function merge(basis, mine, theirs) {
  const edited = keysChanged(basis, mine);
  const merged = { ...theirs, ...Object.fromEntries(edited.map((key) => [key, mine[key]])) };
  const contested = keysChanged(basis, theirs).filter((key) => !isSame(merged[key], theirs[key]));
  return { merged, contested: partsText(contested) };
}

/**
 * @param {Rulebook} before
 * @param {Rulebook} after
 */
function keysChanged(before, after) {
  return /** @type {(keyof Rulebook)[]} */ (Object.keys(PARTS)).filter((key) => !isSame(before[key], after[key]));
}

/** @param {(keyof Rulebook)[]} keys */
function partsText(keys) {
  return listed([...new Set(keys.map((key) => PARTS[key]))]);
}

/**
 * @param {Rulebook} before
 * @param {Rulebook} after
 */
function purseWarning(before, after) {
  const [oldCoins = [], newCoins = []] = [before, after].map(({ currency }) => currency.filter((coin) => coin.shown));
  // Example amounts: two of each coin show most changes, and one of each shows a new singular.
  const amounts = [oldCoins, newCoins].flatMap((coins) => {
    const oneOfEach = coins.reduce((sum, coin) => sum + coin.coppers, 0);
    return [2 * oneOfEach, oneOfEach];
  });
  const example = amounts
    .map((amount) => [moneyText(amount, oldCoins), moneyText(amount, newCoins)])
    .find(([was, will]) => was !== will);
  return callout(
    "warning",
    h("strong", {}, "Purses, prices and rewards will read differently."),
    example && ` ${example[0]} becomes ${example[1]}.`,
  );
}

/**
 * @param {Rulebook} before
 * @param {Rulebook} after
 */
function characterWarnings({ characters: before }, { characters: after }) {
  const gone = before?.fields.filter(({ key }) => !after?.fields.some((field) => field.key === key)) ?? [];
  const labels = listed(gone.map(({ label }) => label));
  return [
    labels && callout("warning", `What players have entered under ${labels} will be hidden.`),
    before?.needs_approval && !after?.needs_approval && callout("warning", "Every waiting character will be approved."),
  ];
}

/** @param {RulebookChange} change */
function powerChanges({ hunters_changed: hunters, changed_hunters: named }) {
  if (!hunters) return [];
  const isAnyLower = named.some((hunter) => hunter.power_after < hunter.power_before);
  return [
    callout(
      isAnyLower ? "warning" : "plain",
      h("strong", {}, `${capitalised(powerWord())} changes for ${count(hunters, "hunter")}.`),
      ` It follows their ${renownWord()}, of which nobody loses any.`,
    ),
    rows(named, ({ id, name, power_before: before, power_after: after }) => ({
      key: id,
      title: name,
      end: [h("span", "soft", `${capitalised(powerText(before))} to `), h("strong", {}, powerText(after))],
    })),
    hunters > named.length && h("p", "soft", `And ${count(hunters - named.length, "more hunter")}.`),
  ];
}

/** @param {RulebookChange} change */
function effectsOf({ hunters_reranked: hunters, quests_reranked: quests, reranked_hunters: named }) {
  if (!hunters && !quests) return [callout("good", "No hunter and no quest changes rank.")];
  return [
    facts(
      [
        ["Hunters who change rank", numberText(hunters)],
        ["Quests that change rank", numberText(quests)],
      ],
      "figures",
    ),
    hunters > 0 &&
      rows(named, ({ id, name, from, to }) => ({
        key: id,
        title: name,
        end: [h("span", "soft", `${rankTitle(from)} to `), h("strong", {}, rankTitle(to))],
      })),
    hunters > named.length && h("p", "soft", `And ${count(hunters - named.length, "more hunter")}.`),
    h("p", "hint", "Quests under way keep the terms that they were taken on."),
  ];
}

/**
 * @param {ApiError} conflict
 * @param {HTMLElement | undefined} adjustButton
 */
function showConflicts({ errors }, adjustButton) {
  const list = rows(errors, ({ kind = "", id, name, message }, index) => ({
    key: index,
    title: name,
    detail: withNamesIsolated(capitalised(message.replace(`${name} (${kind} ${id}) `, ""))),
    end: tag(capitalised(kind)),
  }));
  openDialog("This rulebook does not fit", (close) =>
    h(
      "div",
      "form",
      callout(
        "bad",
        h("strong", {}, "Nothing has changed."),
        errors.length < MAX_LISTED ? " In the way:" : ` The first ${MAX_LISTED} in the way:`,
      ),
      list,
      h("p", "hint", "Change these, or the rules that they clash with, and try again."),
      h("div", "form-actions", adjustButton, button("Go back", close)),
    ),
  );
}
