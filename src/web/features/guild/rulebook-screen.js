// The rulebook as a readable page, with editing tools for those who may change it.

import { may } from "../../core/auth/current-user.js";
import { moneyText, pileText, shownCoins } from "../../core/format/money.js";
import { needsText, powerText, powerWord, rankTitle, renownText, renownWord } from "../../core/format/terms.js";
import { capitalised, count, listed, numberText, rangeText } from "../../core/format/text.js";
import { partyRuleText, powerRange } from "../../core/ranks.js";
import { countsRenown, ranks, rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { columns, facts, pageHead, panel } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { questTypes } from "../quest/quest.js";
import { hostRewardText } from "../quest/session/host-reward.js";

/** @import { RulebookRank } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

const editRulebook = lazyAction(() => import("./rulebook/editor.js"), "editRulebook");
const loadRulebookFile = lazyAction(() => import("./rulebook/file.js"), "loadRulebookFile");
const saveRulebookFile = lazyAction(() => import("./rulebook/file.js"), "saveRulebookFile");
const choosePreset = lazyAction(() => import("./rulebook/presets.js"), "choosePreset");
const turnOnCharacters = lazyAction(() => import("./rulebook/characters-offer.js"), "turnOnCharacters");

export function rulebookScreen() {
  const tools = may("settings") && [
    button("Presets", choosePreset, { icon: "book" }),
    button("Save as a file", saveRulebookFile, { icon: "download" }),
    button("Load a file", loadRulebookFile, { icon: "upload" }),
    button("Edit rulebook", () => editRulebook(), { tone: "primary", icon: "quill" }),
  ];
  return [
    pageHead("The rulebook", "How this guild plays.", tools),
    panel("Ranks", h("ol", { class: "rank-cards", "--across": cardsAcross(ranks().length) }, ranks().map(rankCard))),
    rulebook().renown_for_power
      ? columns([questRules(), playerRules(), partyRules(), moneyRules()], growthRules())
      : columns([questRules(), playerRules(), partyRules()], [growthRules(), moneyRules()]),
  ];
}

/**
 * Balances the rows: five ranks are laid out as three and two, not four and one.
 * @param {number} cards
 */
function cardsAcross(cards) {
  return Math.max(2, Math.ceil(cards / Math.ceil(cards / 4)));
}

/**
 * @param {RulebookRank} rank
 * @param {number} index
 */
function rankCard(rank, index) {
  const top = (ranks()[index + 1]?.min_hunter_power ?? rulebook().max_power + 1) - 1;
  const holders = capitalised(`${powerWord()} ${rangeText(rank.min_hunter_power, top)}`);
  const { herb_rarity: rarity, min_goods_price_coppers: price, min_monster_power: monster } = rank;
  const types = questTypes();
  return h(
    "li",
    {},
    h("div", "identity", rankSeal(rank.key), h("div", {}, h("h3", {}, rankTitle(rank.name)), h("p", "soft", holders))),
    facts([
      ["Quests need", needsText(rank)],
      ["Team", rank.max_hunters === 1 ? "1 hunter" : `up to ${count(rank.max_hunters, "hunter")}`],
      ["Least reward", rank.min_reward_coppers > 0 && coins(rank.min_reward_coppers)],
      ["Each earns", rank.renown > 0 && renownText(rank.renown)],
      ["Hero’s experience", rulebook().heroes && rank.experience > 0 && numberText(rank.experience)],
      ["Herbs", types.includes("gathering") && rarity],
      ["Goods from", types.includes("escort") && typeof price === "number" && coins(price)],
      ["Monsters from", types.includes("subjugation") && typeof monster === "number" && powerText(monster)],
    ]),
  );
}

/** @param {Child[]} sentences */
function clauses(...sentences) {
  return h(
    "ul",
    "rule-list",
    sentences.map((sentence) => sentence && h("li", {}, sentence)),
  );
}

function questRules() {
  const { max_solo_quests: most, review_by_default: isReviewed, time_zone: zone } = rulebook();
  const forHost = hostRewardText(rulebook().host_reward);
  const judged = questTypes().filter((type) => type !== "custom");
  return panel(
    "Quests",
    clauses(
      judged.length > 0 && `${capitalised(listed(judged))} quests get their rank from what they are after.`,
      questTypes().includes("custom") &&
        `${judged.length ? "Any other" : "A"} quest gets its rank from whoever posts it.`,
      `A hunter may hold ${count(most, "solo quest")} at a time.`,
      isReviewed
        ? "A result is usually reviewed before it is paid."
        : "A result is paid at once, unless its notice asks for a review.",
      forHost && `A session’s host gets ${forHost}.`,
      `The guild’s day starts at midnight, ${zone.replaceAll("_", " ")} time.`,
    ),
  );
}

function playerRules() {
  const { characters, players_propose: playersPropose } = rulebook();
  const isOffered = !characters && may("settings") && questTypes().includes("custom");
  if (!characters && !playersPropose && !isOffered) return null;
  const labels = listed(characters?.fields.map(({ label }) => label) ?? []);
  return panel(
    "Players",
    clauses(
      characters
        ? `A player makes their own characters, and may have ${numberText(characters.max_active)} at a time.`
        : "Only officers make characters.",
      characters?.needs_approval && "An officer approves each new one.",
      labels && `A profile shows ${labels}.`,
      playersPropose && "Players may propose sessions.",
    ),
    isOffered && button("Turn on characters", turnOnCharacters),
  );
}

function partyRules() {
  const most = rulebook().party.max_quests;
  return panel(
    "Parties",
    clauses(
      `A party has ${partyRuleText()}.`,
      rulebook().party.formed_by_players ? "Players may form their own." : "The Guild Master forms them.",
      `A party may hold ${most ? count(most, "quest") : "any number of quests"} at a time.`,
      "Its members share a reward equally.",
    ),
  );
}

function moneyRules() {
  const rates = rulebook().currency.flatMap((coin) => {
    const lesser = shownCoins().filter((other) => other.coppers < coin.coppers);
    return lesser.length ? `${pileText([coin, 1])} is worth ${moneyText(coin.coppers, lesser)}.` : [];
  });
  const names = listed(shownCoins().map((coin) => coin.plural));
  return panel("Money", clauses(`Amounts are written in ${names}.`, ...rates));
}

function growthRules() {
  const { min, max } = powerRange();
  const table = rulebook().renown_for_power;
  return panel("Growth", [
    clauses(
      `A hunter’s ${powerWord()} runs from ${rangeText(min, max)}, and decides their rank.`,
      countsRenown() && `Everyone who completes a quest earns all of its ${renownWord()}: it is not divided.`,
      table ? `These totals bring each ${powerWord()}:` : "The Guild Master sets it; quests do not raise it.",
    ),
    table &&
      h(
        "div",
        "growth-table",
        facts(table.map((renown, index) => [capitalised(powerText(min + 1 + index)), renownText(renown)])),
      ),
  ]);
}
