// Cards of available quests, with the actions that the user may take.

import { api } from "../../core/api/client.js";
import { isMaster, may } from "../../core/auth/current-user.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { buttonRow } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { questCard } from "./card.js";
import { signUpsOf } from "./session/sessions.js";
import { hostButtons, isSignedUp, joinButton, signUpList } from "./session/sign-ups.js";
import { take, takeButtons } from "./take.js";

/** @import { Eligibility, Quest, SignUp, Verdict } from "../../core/api/types.js" */

const editQuest = lazyAction(() => import("./form/quest-form.js"), "editQuest");

/** @param {Quest} quest */
export function eligibilityOf({ id }) {
  return api.get("/quests/{id}/eligibility", { path: { id } });
}

/** @param {{ quest: Quest, eligibility: Eligibility }} item */
export function cardWithActions({ quest, eligibility }) {
  const { solo, party, sign_up: signUp } = eligibility;
  if (quest.seats) {
    return questCard(quest, { faded: !signUp.eligible && !isSignedUp(signUp), footer: joinButton(quest, signUp) });
  }
  const faded = !solo.eligible && !party.eligible;
  return questCard(quest, { faded, footer: takeButtons(quest, eligibility, (mode) => take(quest, mode)) });
}

/** @param {Quest} quest A session. */
export async function withSignUps(quest) {
  const [signUps, eligibility] = await Promise.all([signUpsOf(quest), isMaster() ? null : eligibilityOf(quest)]);
  return { quest, signUps, verdict: eligibility?.sign_up };
}

/** @param {{ quest: Quest, signUps: SignUp[], verdict?: Verdict }} session */
export function sessionCard({ quest, signUps, verdict }) {
  const about = quest.title;
  return questCard(quest, {
    href: may("read") ? `#/quests/${quest.id}` : undefined,
    footer: [
      signUpList(quest, signUps),
      verdict && h("div", { "data-key": "own" }, joinButton(quest, verdict, signUps)),
      buttonRow(hostButtons(quest, about), may("quests") && button("Edit", () => editQuest(quest.id), { about })),
    ],
  });
}
