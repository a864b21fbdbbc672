import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { isMaster, may } from "../../core/auth/current-user.js";
import { isRankLetter, rankText, rankTitle } from "../../core/format/terms.js";
import { capitalised, listed } from "../../core/format/text.js";
import { dateTimeText } from "../../core/format/time.js";
import { suitsParties } from "../../core/ranks.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { askToDelete } from "../../ui/form/delete-dialog.js";
import { backLink, buttonRow, columns, facts, link, pageHead, panel, rows } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { notFound } from "../../ui/not-found.js";
import { empty } from "../../ui/states.js";
import { cardList, questCard, remark } from "./card.js";
import { eligibilityOf } from "./eligibility.js";
import { editQuest } from "./form/quest-form.js";
import { releaseButton, submitQuest } from "./lifecycle.js";
import { reviewButtons } from "./review.js";
import { takeForHunter } from "./take-for-hunter.js";
import { progressButton, settleButton } from "./officer-buttons.js";
import {
  AFFECTS_QUESTS,
  isHeld,
  isRepeatable,
  kindOf,
  mayDelete,
  prerequisitesOf,
  STATE_NAMES,
  stateText,
  unfinishedTasks,
} from "./quest.js";
import { runsPanel } from "./runs.js";
import { addToCalendarButton } from "./session/calendar.js";
import { hasSessions, signUpsOf } from "./session/sessions.js";
import { hostButtons, joinButton, signUpList } from "./session/sign-ups.js";
import { correctButton, settlementLines, settlementOf } from "./settlement.js";
import { loadSuggestions, suggestionList } from "./suggestions.js";
import { take, takeButtons } from "./take.js";

/** @import { Eligibility, Quest, Settlement, SignUp } from "../../core/api/types.js" */
/** @import { Suggestions } from "./suggestions.js" */

/** @param {number} id */
export function questScreen(id) {
  // A paged list, so it is kept outside the live part that is redrawn.
  const runs = h("div", { hidden: true });
  const page = live({
    follows: AFFECTS_QUESTS,
    async load() {
      const quest = await api.get("/quests/{id}", { path: { id } }).catch(nullOn("not_found"));
      runs.hidden = !quest || !isRepeatable(quest);
      if (!runs.hidden && !runs.firstChild) runs.append(runsPanel(id));
      if (!quest) return null;
      const isOpen = quest.state === "available";
      const [settlement, required, signUps, suggestions, eligibility] = await Promise.all([
        settlementOf(quest),
        prerequisitesOf(quest),
        quest.seats && (isOpen || quest.state === "cancelled") ? signUpsOf(quest) : null,
        isOpen && !quest.seats && !quest.automatic && suitsParties(quest) ? loadSuggestions(id) : null,
        isOpen && !isMaster() ? eligibilityOf(quest) : null,
      ]);
      return { quest, settlement, required, signUps, suggestions, eligibility };
    },
    render: (loaded) => (loaded ? questPage(loaded) : notFound("quest")),
  });
  const back = buttonRow(backLink("#/quests", "All quests"), hasSessions() && backLink("#/sessions", "All sessions"));
  return [back, page.element, runs];
}

/**
 * @param {object} loaded
 * @param {Quest} loaded.quest
 * @param {Settlement | null} loaded.settlement
 * @param {Quest[]} loaded.required
 * @param {SignUp[] | null} loaded.signUps
 * @param {Suggestions | null} loaded.suggestions
 * @param {Eligibility | null} loaded.eligibility An officer plays too.
 */
function questPage({ quest, settlement, required, signUps, suggestions, eligibility }) {
  const footer =
    eligibility &&
    (signUps
      ? joinButton(quest, eligibility.sign_up, signUps)
      : takeButtons(quest, eligibility, (mode) => take(quest, mode)));
  return [
    pageHead(
      quest.title,
      summaryOf(quest),
      may("quests") && button("Edit", () => editQuest(quest.id), { icon: "quill" }),
      mayDelete(quest) && button("Delete", () => askToDelete("quests", quest.id), { icon: "trash" }),
    ),
    columns(
      h("div", "board single", h("h2", "sr-only", "Notice"), cardList(questCard(quest, { footer }))),
      [
        panel("Record", record(quest)),
        settlement && panel("Settlement", h("div", {}, settlementLines(settlement)), correctButton(quest)),
        required.length > 0 && panel("Prerequisites", rows(required, prerequisiteRow)),
        signUps &&
          panel("Sign-ups", signUps.length ? signUpList(quest, signUps) : empty("party", "Nobody has signed up")),
        suggestions && panel("Suggested parties", suggestionList(quest, suggestions)),
      ],
      "wide-second",
    ),
  ];
}

/** @param {Quest} quest */
function prerequisiteRow(quest) {
  return { key: quest.id, title: link(`#/quests/${quest.id}`, quest.title), detail: stateText(quest) };
}

/** @param {Quest} quest */
function summaryOf({ rank_name: name, objective }) {
  if (isRankLetter(name) && objective.type !== "custom") return `A ${rankText(name)} ${objective.type} quest.`;
  return [rankTitle(name), capitalised(kindOf(objective))].filter(Boolean).join(" · ");
}

/** @param {Quest} quest */
function record(quest) {
  const holder = quest.taken_by;
  const moment = (/** @type {string | null | undefined} */ time) => time && dateTimeText(time);
  return h(
    "div",
    "stack",
    facts([
      ["State", STATE_NAMES[quest.state] ?? quest.state],
      [
        "Taken by",
        holder?.kind === "hunter" && isHeld(quest) ? link(`#/hunters/${holder.id}`, holder.name) : holder?.name,
      ],
      ["Hunters", holder?.kind === "party" && listed(quest.hunters.map(({ name }) => name))],
      ["A run of", quest.run_of && link(`#/quests/${quest.run_of}`, "a standing quest")],
      ["Posted", moment(quest.created_at)],
      ["Taken", moment(quest.taken_at)],
      ["Due", quest.state === "taken" && moment(quest.due_at)],
      ["Completed", moment(quest.completed_at)],
      ["External id", h("code", {}, quest.external_id)],
    ]),
    remark(quest.seats ? "Recap" : "Result", quest.result),
    remark(quest.state === "cancelled" ? "Why" : isMaster() ? "Your note" : "Note", quest.note),
    buttonRow(
      may("act") &&
        quest.state === "available" &&
        !quest.seats &&
        !quest.automatic &&
        button("Take for a hunter", () => takeForHunter(quest), { tone: "primary" }),
      may("act") &&
        quest.state === "taken" &&
        button(
          "Submit for them",
          () =>
            submitQuest(
              quest,
              quest.hunters.map(({ id }) => id),
            ),
          {
            tone: "primary",
            disabled: unfinishedTasks(quest).length > 0,
          },
        ),
      quest.state === "submitted" && reviewButtons(quest),
      progressButton(quest),
      quest.seats ? [...hostButtons(quest), addToCalendarButton(quest)] : settleButton(quest),
      isHeld(quest) && releaseButton(quest),
    ),
  );
}
