// The whole rulebook as one form. Its parts depend on each other, so they are checked and saved together.

import { isSame } from "../../../core/api/conditional-write.js";
import { capitalised, isolated } from "../../../core/format/text.js";
import { rulebook } from "../../../core/rulebook.js";
import { openDialog } from "../../../ui/dialog.js";
import { h, setChildren } from "../../../ui/dom.js";
import { checkField, fieldRow, grouped, numberField, orNull, selectField, textField } from "../../../ui/form/fields.js";
import { timeZoneField } from "../../../ui/form/time-zone-field.js";
import { form } from "../../../ui/form/form.js";
import { QUEST_TYPES } from "../../quest/quest.js";
import { hostRewardInputs } from "../../quest/session/host-reward.js";
import { hasSessions } from "../../quest/session/sessions.js";
import { characterFields } from "./character-fields.js";
import { currencyFields, usableCoins } from "./currency-fields.js";
import { growthFields } from "./growth-fields.js";
import { rankListFields, withThresholds } from "./rank-fields.js";
import { reviewRulebook } from "./review.js";

/** @import { Coin, Rulebook, RulebookRank } from "../../../core/api/types.js" */
/** @import { Child } from "../../../ui/dom.js" */

/**
 * The values that other fields' labels and units depend on.
 * @typedef {{ power: string, renown: string, currency: Coin[], types: string[], heroes: boolean }} FormContext
 */

/** @param {Rulebook} [draft] */
export function editRulebook(draft = rulebook()) {
  const title = "Edit the rulebook";
  const basis = rulebook();
  // A file from an earlier version lacks the newer parts, which then stay as they are.
  const { read, ...fields } = rulebookFields({ ...basis, ...draft });
  const submit = () => reviewRulebook(read(), { basis });
  openDialog(title, (cancel) => form({ ...fields, title, cancel, submitLabel: "Review changes", submit }), {
    wide: true,
  });
}

/** @param {Rulebook} draft */
function rulebookFields(draft) {
  const words = wordFields(draft);
  const currency = currencyFields(draft.currency);
  const quests = questFields(draft);
  const others = otherFields(draft);
  let coins = draft.currency.filter((coin) => coin.shown);
  /** @returns {FormContext} */
  const context = () => ({
    power: isolated(words.read().power.trim() || "power"),
    renown: isolated(words.read().renown.trim() || "renown"),
    currency: (coins = usableCoins(currency.read()) ?? coins),
    types: quests.read().quest_types,
    heroes: others.read().heroes,
  });
  const ranks = rankListFields(draft.ranks, context);
  const highest = numberField({ name: "max_power", label: "Highest", required: true, value: draft.max_power });
  const growth = growthFields(draft);
  const party = partyFields(draft);
  const characters = characterFields(draft);
  const campaign = part("Players", null, characters.content);
  const hosts = hostFields(draft);

  const listeners = [
    characters.preview,
    quests.preview,
    party.preview,
    // The classic game has no use for it.
    () => void (campaign.hidden = !draft.characters && !draft.players_propose && !context().types.includes("custom")),
    whenChanged(context, (now) => {
      ranks.redraw((values) => withThresholds(values, now.types));
      hosts.draw(now);
      highest.element.querySelector("label")?.replaceChildren(`Highest ${now.power}`);
    }),
    whenChanged(
      () => /** @type {const} */ ([context(), ranks.read()[0]?.min_hunter_power ?? 0, highest.read(), growth.isOn()]),
      ([now, least, most]) => growth.draw(now, least, most),
    ),
    whenChanged(() => ranks.read().map(({ key, name }) => ({ key, name })), party.offer),
  ];
  const preview = () => listeners.forEach((follow) => follow());
  // The dialog records the form's initial state to detect edits, so it must be fully drawn first.
  preview();

  return {
    content: [
      part("Words", "What the guild calls a hunter’s strength, and what quests add to.", words.element),
      part(
        "Coins",
        "Greatest first; the last is worth 1. Purses and rewards keep their worth in it.",
        currency.element,
      ),
      part("Quests", null, quests.content),
      part("Ranks", "Lowest first. A hunter has the highest that they reach.", ranks.element),
      part("Growth", null, [highest.element, growth.element]),
      part("Parties", null, party.content),
      (hasSessions() || draft.host_reward || draft.quest_types.includes("custom")) &&
        part("Hosts", "What a session pays its host when it is settled. Leave it blank for nothing.", hosts.element),
      campaign,
      part("The rest", null, others.content),
    ],
    preview,
    /** @returns {Rulebook} */
    read: () => ({
      // Keeps whatever this form has no field for.
      ...draft,
      currency: currency.read(),
      words: words.read(),
      max_power: highest.read(),
      ranks: ranks.read(),
      renown_for_power: growth.read(),
      party: party.read(),
      host_reward: hosts.read(),
      ...quests.read(),
      ...others.read(),
      ...characters.read(),
    }),
  };
}

/**
 * Makes a function that calls `draw` only when what `read` gives has changed, so that typing is not disturbed.
 * @template T
 * @param {() => T} read
 * @param {(value: T) => void} draw
 */
function whenChanged(read, draw) {
  /** @type {T | undefined} */
  let last;
  return () => {
    const now = read();
    if (!isSame(now, last)) draw((last = now));
  };
}

/**
 * @param {string} title
 * @param {string | null} advice
 * @param {Child} content
 */
function part(title, advice, content) {
  const head = h("div", {}, h("h3", {}, title), advice && h("p", "hint", advice));
  return h("section", { class: "form form-part", "aria-label": title }, head, content);
}

/** @param {Rulebook} draft */
function wordFields({ words }) {
  const power = textField({ name: "words.power", label: "Word for strength", required: true, value: words.power });
  const renown = textField({ name: "words.renown", label: "Word for progress", required: true, value: words.renown });
  return { element: fieldRow(power, renown), read: () => ({ power: power.read(), renown: renown.read() }) };
}

/** @param {Rulebook} draft */
function questFields(draft) {
  const boxes = QUEST_TYPES.map((type) => ({
    type,
    ...checkField({ name: type, label: capitalised(type), value: draft.quest_types.includes(type) }),
  }));
  const types = grouped({ name: "quest_types", label: "Types that may be posted" }, fieldRow(...boxes));
  const solo = numberField({
    name: "max_solo_quests",
    label: "Solo quests held at once",
    required: true,
    value: draft.max_solo_quests,
  });
  const review = checkField({
    name: "review_by_default",
    label: "New quests are reviewed before they pay",
    value: draft.review_by_default,
  });
  const chosen = () => boxes.filter((box) => box.read()).map((box) => box.type);
  return {
    content: [types, solo.element, review.element],
    /** The only type cannot be turned off. */
    preview() {
      for (const input of types.querySelectorAll("input")) input.disabled = input.checked && chosen().length === 1;
    },
    read: () => ({
      quest_types: isSame(chosen().sort(), draft.quest_types.toSorted()) ? draft.quest_types : chosen(),
      max_solo_quests: solo.read(),
      review_by_default: review.read(),
    }),
  };
}

/** @param {Rulebook} draft */
function partyFields({ party }) {
  const least = numberField({
    name: "party.min_members",
    label: "Fewest members",
    required: true,
    value: party.min_members,
    hint: "With 2, players can form their own.",
  });
  const most = numberField({
    name: "party.max_members",
    label: "Most members",
    required: true,
    value: party.max_members,
  });
  const rank = selectField({
    name: "party.min_member_rank",
    label: "Lowest rank",
    options: [[party.min_member_rank, ""]],
  });
  const byPlayers = checkField({
    name: "party.formed_by_players",
    label: "Players form their own parties",
    value: party.formed_by_players,
  });
  const quests = numberField({
    name: "party.max_quests",
    label: "Quests held at once",
    value: party.max_quests,
    hint: "Left blank, it is 10 where players form parties, and otherwise there is no limit.",
  });
  const select = /** @type {HTMLSelectElement} */ (rank.element.querySelector("select"));
  return {
    content: [fieldRow(least, most, rank), byPlayers.element, quests.element],
    preview: () => void (byPlayers.element.hidden = least.read() > 2),
    /**
     * The selection follows its rank when that is moved, and keeps its index when the key is retyped.
     * @param {Pick<RulebookRank, "key" | "name">[]} ranks
     */
    offer(ranks) {
      const found = ranks.findIndex(({ key }) => key === select.value);
      const place = found < 0 ? Math.min(select.selectedIndex, ranks.length - 1) : found;
      setChildren(
        select,
        ranks.map(({ key, name }) => h("option", { value: key }, name)),
      );
      select.selectedIndex = place;
    },
    read: () => ({
      min_members: least.read(),
      max_members: most.read(),
      min_member_rank: rank.read(),
      formed_by_players: byPlayers.read() && !byPlayers.element.hidden,
      max_quests: orNull(quests.read()),
    }),
  };
}

/** @param {Rulebook} draft */
function hostFields(draft) {
  const element = h("div", "form");
  let read = () => draft.host_reward ?? null;
  return {
    element,
    read: () => read(),
    /** @param {FormContext} context */
    draw({ currency, renown: word }) {
      const inputs = hostRewardInputs(read(), word, currency);
      setChildren(element, inputs.money.element, inputs.renown.element);
      read = () => {
        const reward = inputs.read();
        return reward.amount_coppers || reward.renown ? reward : null;
      };
    },
  };
}

/** @param {Rulebook} draft */
function otherFields(draft) {
  const zone = timeZoneField(draft.time_zone);
  const heroes = checkField({ name: "heroes", label: "Heroes and potions", value: draft.heroes });
  const gear = checkField({ name: "gear", label: "Gear", value: draft.gear });
  const gifts = checkField({ name: "gifts", label: "Gifts between hunters", value: draft.gifts });
  return {
    content: [zone.element, fieldRow(heroes, gear, gifts)],
    read: () => ({ time_zone: zone.read(), heroes: heroes.read(), gear: gear.read(), gifts: gifts.read() }),
  };
}
