// One quest, for a hunter without the `read` permission who follows a link to it.

import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { h } from "../../ui/dom.js";
import { backLink, buttonRow, pageHead, panel } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { empty } from "../../ui/states.js";
import { cardWithActions, sessionCard, withSignUps } from "./available-cards.js";
import { board, cardList, questCard, remark } from "./card.js";
import { eligibilityOf } from "./eligibility.js";
import { AFFECTS_QUESTS } from "./quest.js";
import { hasSessions } from "./session/sessions.js";
import { settlementLines, settlementOf } from "./settlement.js";

/** @param {number} id */
export function linkedQuestScreen(id) {
  const content = live({
    follows: AFFECTS_QUESTS,
    load: () => loadQuest(id).catch(nullOn("not_found")),
    render(loaded) {
      if (!loaded) return empty("board", "This quest has left the board", "Others have taken it, or it was torn up.");
      const { quest, session, eligibility } = loaded;
      if (session) return cardList(sessionCard(session));
      if (eligibility) return cardList(cardWithActions({ quest, eligibility }));
      return cardList(questCard(quest, { footer: remark("Result", quest.result) }));
    },
  });
  const back = buttonRow(
    backLink("#/board", "The whole board"),
    hasSessions() && backLink("#/sessions", "All sessions"),
  );
  return [back, pageHead("A quest", "As it stands now."), board("Notice", content), settlementPart(id)];
}

/** @param {number} id */
function settlementPart(id) {
  return live({
    quiet: true,
    follows: /^quest\.(completed|amended|deleted)/,
    load: () => api.get("/quests/{id}", { path: { id } }).then(settlementOf, nullOn("not_found")),
    render: (settlement) => settlement && panel("Settlement", h("div", {}, settlementLines(settlement))),
  }).element;
}

/** @param {number} id */
async function loadQuest(id) {
  const quest = await api.get("/quests/{id}", { path: { id } });
  if (quest.seats) return { quest, session: await withSignUps(quest) };
  return quest.state === "available" ? { quest, eligibility: await eligibilityOf(quest) } : { quest };
}
