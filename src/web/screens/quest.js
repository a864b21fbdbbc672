import { api } from "../api/client.js";
import { nullOn } from "../api/problem.js";
import { isMaster, may } from "../api/rights.js";
import { askToDelete } from "../dialogs/deletion.js";
import { editQuest } from "../dialogs/quest.js";
import { progressButton } from "../dialogs/progress.js";
import { releaseButton, reviewButtons, submitQuest, takeForHunter } from "../dialogs/quest-actions.js";
import { settleButton } from "../dialogs/settle.js";
import {
  isHeld,
  isStanding,
  kindOf,
  prerequisitesOf,
  standingOf,
  STATE_NAMES,
  unfinishedTasks,
} from "../game/quests.js";
import { suitsParties } from "../game/rules.js";
import { signUpsOf } from "../game/sessions.js";
import { isMark, rankText, rankTitle } from "../game/terms.js";
import { momentText } from "../game/time.js";
import { capitalised, listed } from "../game/words.js";
import { missing } from "../parts/missing.js";
import { notice, noticeList, remark } from "../parts/notice.js";
import { runsPanel } from "../parts/runs.js";
import { hostButtons, signUpRoll } from "../parts/sign-ups.js";
import { loadSuggestions, suggestionList } from "../parts/suggestions.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { backLink, buttonRow, columns, facts, link, pageHead, panel, rows } from "../ui/layout.js";
import { live } from "../ui/live.js";
import { empty } from "../ui/states.js";

/** @import { Quest, SignUp } from "../api/types.js" */
/** @import { Suggestions } from "../parts/suggestions.js" */

/** @param {number} id */
export function questScreen(id) {
  // A list with pages of its own, so it is kept outside the part that is drawn anew.
  const runs = h("div", { hidden: true });
  const page = live({
    follows: /^(quest|party|hunter)\./,
    async load() {
      const quest = await api.get("/quests/{id}", { path: { id } }).catch(nullOn("not_found"));
      runs.hidden = !quest || !isStanding(quest);
      if (!runs.hidden && !runs.firstChild) runs.append(runsPanel(id));
      if (!quest) return null;
      const isOpen = quest.state === "available";
      const [required, signUps, suggestions] = await Promise.all([
        prerequisitesOf(quest),
        isOpen && quest.seats ? signUpsOf(quest) : null,
        isOpen && !quest.seats && suitsParties(quest) ? loadSuggestions(id) : null,
      ]);
      return { quest, required, signUps, suggestions };
    },
    render: (loaded) => (loaded ? questPage(loaded) : missing("quest")),
  });
  return [backLink("#/quests", "All quests"), page.element, runs];
}

/** @param {{ quest: Quest, required: Quest[], signUps: SignUp[] | null, suggestions: Suggestions | null }} loaded */
function questPage({ quest, required, signUps, suggestions }) {
  return [
    pageHead(
      quest.title,
      summaryOf(quest),
      may("quests") && button("Edit", () => editQuest(quest.id), { icon: "quill" }),
      may("quests") && !isHeld(quest) && button("Delete", () => askToDelete("quests", quest.id), { icon: "trash" }),
    ),
    columns(
      h("div", "board single", h("h2", "spoken", "Notice"), noticeList(notice(quest))),
      [
        panel("Record", record(quest)),
        required.length > 0 && panel("Prerequisites", rows(required, prerequisiteRow)),
        signUps &&
          panel("Sign-ups", signUps.length ? signUpRoll(quest, signUps) : empty("party", "Nobody has signed up")),
        suggestions && panel("Suggested parties", suggestionList(quest, suggestions)),
      ],
      "wide-second",
    ),
  ];
}

/** @param {Quest} quest */
function prerequisiteRow(quest) {
  return { key: quest.id, title: link(`#/quests/${quest.id}`, quest.title), detail: standingOf(quest) };
}

/** @param {Quest} quest */
function summaryOf({ rank_name: name, objective }) {
  if (isMark(name) && objective.type !== "custom") return `A ${rankText(name)} ${objective.type} quest.`;
  return [rankTitle(name), capitalised(kindOf(objective))].filter(Boolean).join(" · ");
}

/** @param {Quest} quest */
function record(quest) {
  const holder = quest.taken_by;
  const moment = (/** @type {string | null | undefined} */ time) => time && momentText(time);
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
    remark(isMaster() ? "Your note" : "Note", quest.note),
    buttonRow(
      may("act") &&
        quest.state === "available" &&
        !quest.seats &&
        button("Take for a hunter", () => takeForHunter(quest), { tone: "primary" }),
      may("act") &&
        quest.state === "taken" &&
        button("Submit for them", () => submitQuest(quest, quest.hunters[0]?.id), {
          tone: "primary",
          disabled: unfinishedTasks(quest).length > 0,
        }),
      quest.state === "submitted" && reviewButtons(quest),
      progressButton(quest),
      quest.state === "available" && quest.seats ? hostButtons(quest) : settleButton(quest),
      isHeld(quest) && releaseButton(quest),
    ),
  );
}
