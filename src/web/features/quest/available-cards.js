// Cards of available quests, with the actions that the user may take.

import { isMaster } from "../../core/auth/current-user.js";
import { h } from "../../ui/dom.js";
import { buttonRow } from "../../ui/layout.js";
import { questCard, remark } from "./card.js";
import { eligibilityOf } from "./eligibility.js";
import { releaseButton } from "./lifecycle.js";
import { isHeld } from "./quest.js";
import { addToCalendarButton } from "./session/calendar.js";
import { signUpsOf } from "./session/sessions.js";
import { hostButtons, isSignedUp, joinButton, signUpList } from "./session/sign-ups.js";
import { take, takeButtons } from "./take.js";

/** @import { Eligibility, Quest, SignUp, Verdict } from "../../core/api/types.js" */

/** @param {{ quest: Quest, eligibility: Eligibility }} item */
export function cardWithActions({ quest, eligibility }) {
  const { solo, party, sign_up: signUp } = eligibility;
  if (quest.seats) {
    return questCard(quest, {
      href: `#/quests/${quest.id}`,
      faded: !signUp.eligible && !isSignedUp(signUp),
      footer: joinButton(quest, signUp),
    });
  }
  const faded = quest.automatic ? quest.mine?.state !== "open" : !solo.eligible && !party.eligible;
  return questCard(quest, { faded, footer: takeButtons(quest, eligibility, (mode) => take(quest, mode)) });
}

/** @param {Quest} quest A session. */
export async function withSignUps(quest) {
  const isOpen = quest.state === "available";
  const [signUps, eligibility] = await Promise.all([
    isOpen || quest.state === "cancelled" ? signUpsOf(quest) : [],
    isOpen && !isMaster() ? eligibilityOf(quest) : null,
  ]);
  return { quest, signUps, verdict: eligibility?.sign_up };
}

/** @param {{ quest: Quest, signUps: SignUp[], verdict?: Verdict }} session */
export function sessionCard({ quest, signUps, verdict }) {
  return questCard(quest, {
    footer: [
      quest.state === "cancelled" ? remark("Why", quest.note) : remark("Recap", quest.result),
      signUpList(quest, signUps),
      verdict && h("div", { "data-key": "own" }, joinButton(quest, verdict, signUps)),
      buttonRow(addToCalendarButton(quest), hostButtons(quest), isHeld(quest) && releaseButton(quest, quest.title)),
    ],
  });
}
