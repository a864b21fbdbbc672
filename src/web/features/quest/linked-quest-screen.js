// One quest, for a hunter without an office who follows a link to it, as from a chat message.

import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { backLink, pageHead } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { empty } from "../../ui/states.js";
import { eligibilityOf, noticeWithChoices, sessionNotice, withSignUps } from "./available-cards.js";
import { board, notice, noticeList, remark } from "./card.js";
import { AFFECTS_TAKING } from "./take.js";

/** @param {number} id */
export function linkedQuestScreen(id) {
  const sheet = live({
    follows: AFFECTS_TAKING,
    load: () => loadQuest(id).catch(nullOn("not_found")),
    render(loaded) {
      if (!loaded) return empty("board", "This quest has left the board", "Others have taken it, or it was torn up.");
      const { quest, session, eligibility } = loaded;
      if (session) return noticeList(sessionNotice(session));
      if (eligibility) return noticeList(noticeWithChoices({ quest, eligibility }));
      return noticeList(notice(quest, { footer: remark(quest.seats ? "Recap" : "Result", quest.result) }));
    },
  });
  return [backLink("#/board", "The whole board"), pageHead("A quest", "As it stands now."), board("Notice", sheet)];
}

/** @param {number} id */
async function loadQuest(id) {
  const quest = await api.get("/quests/{id}", { path: { id } });
  if (quest.state !== "available") return { quest };
  return quest.seats
    ? { quest, session: await withSignUps(quest) }
    : { quest, eligibility: await eligibilityOf(quest) };
}
