import { api } from "../api/client.js";
import { nullOn } from "../api/problem.js";
import { isMaster, may } from "../api/rights.js";
import { askToDelete } from "../dialogs/deletion.js";
import { editQuest } from "../dialogs/quest.js";
import { releaseButton, reviewButtons, submitForHolder, takeForHunter } from "../dialogs/quest-actions.js";
import { isHeld, kindOf, STATE_NAMES } from "../game/quests.js";
import { suitsParties } from "../game/rules.js";
import { isMark, rankText, rankTitle } from "../game/terms.js";
import { momentText } from "../game/time.js";
import { capitalised } from "../game/words.js";
import { missing } from "../parts/missing.js";
import { notice, noticeList, remark } from "../parts/notice.js";
import { loadSuggestions, suggestionList } from "../parts/suggestions.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { backLink, buttonRow, columns, facts, link, pageHead, panel } from "../ui/layout.js";
import { live } from "../ui/live.js";

/** @import { Quest } from "../api/types.js" */
/** @import { Suggestions } from "../parts/suggestions.js" */

/** @param {number} id */
export function questScreen(id) {
  const page = live({
    follows: /^(quest|party|hunter)\./,
    async load() {
      const quest = await api.get("/quests/{id}", { path: { id } }).catch(nullOn("not_found"));
      if (!quest) return null;
      const wantsParty = quest.state === "available" && suitsParties(quest);
      return { quest, suggestions: wantsParty ? await loadSuggestions(id) : null };
    },
    render: (loaded) => (loaded ? questPage(loaded) : missing("quest")),
  });
  return [backLink("#/quests", "All quests"), page.element];
}

/** @param {{ quest: Quest, suggestions: Suggestions | null }} loaded */
function questPage({ quest, suggestions }) {
  return [
    pageHead(
      quest.title,
      summaryOf(quest),
      may("quests") && button("Edit", () => editQuest(quest.id), { icon: "quill" }),
      may("quests") && !isHeld(quest) && button("Delete", () => askToDelete("quests", quest.id), { icon: "trash" }),
    ),
    columns(
      h("div", "board single", h("h2", "spoken", "Notice"), noticeList(notice(quest))),
      [panel("Record", record(quest)), suggestions && panel("Suggested parties", suggestionList(quest, suggestions))],
      "wide-second",
    ),
  ];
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
      ["Posted", moment(quest.created_at)],
      ["Taken", moment(quest.taken_at)],
      ["Due", quest.state === "taken" && moment(quest.due_at)],
      ["Completed", moment(quest.completed_at)],
      ["External id", h("code", {}, quest.external_id)],
    ]),
    remark("Result", quest.result),
    remark(isMaster() ? "Your note" : "Note", quest.note),
    buttonRow(
      may("act") &&
        quest.state === "available" &&
        button("Take for a hunter", () => takeForHunter(quest), { tone: "primary" }),
      may("act") &&
        quest.state === "taken" &&
        button("Submit for them", () => submitForHolder(quest), { tone: "primary" }),
      quest.state === "submitted" && reviewButtons(quest),
      isHeld(quest) && releaseButton(quest),
    ),
  );
}
