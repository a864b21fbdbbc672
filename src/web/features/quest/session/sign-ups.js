// A session's seated hunters and waiting list, with their buttons.

import { may, ownHunter } from "../../../core/auth/current-user.js";
import { powerText } from "../../../core/format/terms.js";
import { isolated } from "../../../core/format/text.js";
import { button } from "../../../ui/buttons.js";
import { h } from "../../../ui/dom.js";
import { buttonRow, link, tag } from "../../../ui/layout.js";
import { ineligibleNote, reasonsText } from "../eligibility.js";
import { questTerms } from "../if-unchanged.js";
import { settleButton } from "../settle-dialog.js";
import { joinSession, leaveSession, signUpHunter, startSession } from "./dialogs.js";

/** @import { Quest, SignUp, Verdict } from "../../../core/api/types.js" */

/**
 * @param {Quest} quest
 * @param {SignUp[]} signUps
 */
export function signUpList(quest, signUps) {
  /** @param {SignUp} signUp */
  function line(signUp) {
    const { id, name, power } = signUp.hunter;
    const remove = () => leaveSession(quest, signUp);
    return h(
      "li",
      { "data-key": id },
      h("span", {}, isolated(name), " ", id === ownHunter() && tag("You")),
      h("small", "soft", powerText(power)),
      may("review") && id !== ownHunter() && button("Remove", remove, { tone: "bare", icon: "cross", about: name }),
    );
  }
  const part = (/** @type {string} */ heading, /** @type {SignUp[]} */ some) =>
    some.length > 0 &&
    h(
      "div",
      { class: "sign-ups", "data-key": heading },
      h("strong", {}, heading),
      h("ol", { "aria-label": heading }, some.map(line)),
    );
  const seated = signUps.filter((signUp) => signUp.seated);
  return [part("Seated", seated), part("Waiting list", signUps.slice(seated.length))];
}

/**
 * A Join or Leave button, or the reason why there is neither.
 * @param {Quest} quest
 * @param {Verdict} verdict
 * @param {SignUp[]} [signUps] Without them, a signed-up user gets a link to Sessions in place of Leave.
 */
export function joinButton(quest, verdict, signUps) {
  const about = quest.title;
  const own = signUps?.find(({ hunter }) => hunter.id === ownHunter());
  if (own) return buttonRow(button("Leave", () => leaveSession(quest, own), { about }));
  if (verdict.eligible) {
    const label = quest.signed_up < (quest.seats ?? 0) ? "Join" : "Join the waiting list";
    return buttonRow(button(label, () => joinSession(quest), { tone: "primary", about, terms: questTerms(quest) }));
  }
  if (!signUps && isSignedUp(verdict))
    return h("p", {}, "You are signed up. See ", link("#/sessions", "Sessions"), ".");
  return ineligibleNote(h("p", {}, reasonsText(verdict.reasons)));
}

/** @param {Verdict} verdict */
export function isSignedUp({ reasons }) {
  return reasons.some(({ code }) => code === "already_signed_up");
}

/**
 * The officers' buttons for a session that has not started.
 * @param {Quest} quest
 * @param {string} [about] In a list.
 */
export function hostButtons(quest, about) {
  return [
    may("review") && button("Start", () => startSession(quest), { about }),
    settleButton(quest, about),
    may("act") && button("Sign a hunter up", () => signUpHunter(quest), { about }),
  ];
}
