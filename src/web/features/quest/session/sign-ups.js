// A session's seated hunters and waiting list, with their buttons.

import { may, ownHunter } from "../../../core/auth/current-user.js";
import { powerText } from "../../../core/format/terms.js";
import { isolated } from "../../../core/format/text.js";
import { button } from "../../../ui/buttons.js";
import { h } from "../../../ui/dom.js";
import { buttonRow, link, tag } from "../../../ui/layout.js";
import { lazyAction } from "../../../ui/lazy-action.js";
import { ineligibleNote, reasonsText } from "../eligibility.js";
import { questTerms } from "../if-unchanged.js";
import { isHeld } from "../quest.js";
import { settleButton } from "../officer-buttons.js";
import { joinSession, leaveSession, signUpHunter, startSession } from "./dialogs.js";
import { isHost, mayRun } from "./sessions.js";

/** @import { Quest, SignUp, Verdict } from "../../../core/api/types.js" */

const giveSeats = lazyAction(() => import("./host-dialogs.js"), "giveSeats");
const copySession = lazyAction(() => import("./host-dialogs.js"), "copySession");
const cancelSession = lazyAction(() => import("./host-dialogs.js"), "cancelSession");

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
      quest.state === "available" &&
        mayRun(quest) &&
        id !== ownHunter() &&
        button("Remove", remove, { tone: "bare", icon: "cross", about: name }),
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
  if (quest.awaits_seating || quest.state === "cancelled") return part("Signed up", signUps);
  const seated = signUps.filter((signUp) => signUp.seated);
  return [part("Seated", seated), part("Waiting list", signUps.slice(seated.length))];
}

/**
 * A Join or Leave button, or the reason why there is neither.
 * @param {Quest} quest
 * @param {Verdict} verdict
 * @param {SignUp[]} [signUps] Without them, a signed-up user gets a link to the session in place of Leave.
 */
export function joinButton(quest, verdict, signUps) {
  const about = quest.title;
  const own = signUps?.find(({ hunter }) => hunter.id === ownHunter());
  if (own) return buttonRow(button("Leave", () => leaveSession(quest, own), { about }));
  if (verdict.eligible) {
    if (isHost(quest)) return buttonRow(button("Play as well", () => joinSession(quest), { about }));
    const hasRoom = quest.signed_up < (quest.seats ?? 0) && quest.seating !== "chosen";
    const label = quest.awaits_seating ? "Sign up" : hasRoom ? "Join" : "Join the waiting list";
    return buttonRow(button(label, () => joinSession(quest), { tone: "primary", about, terms: questTerms(quest) }));
  }
  if (!signUps && isSignedUp(verdict))
    return h("p", {}, "You are signed up. See ", link(`#/quests/${quest.id}`, "who else is"), ".");
  return ineligibleNote(h("p", {}, reasonsText(verdict.reasons)));
}

/** @param {Verdict} verdict */
export function isSignedUp({ reasons }) {
  return reasons.some(({ code }) => code === "already_signed_up");
}

/**
 * What its host and the officers can do with a session.
 * @param {Quest} quest
 */
export function hostButtons(quest) {
  const about = quest.title;
  const isOpen = quest.state === "available";
  const runsIt = isOpen && mayRun(quest);
  const hasSeatsToGive = quest.signed_up > 0 && (quest.awaits_seating || quest.seating === "chosen");
  return [
    runsIt && hasSeatsToGive && button("Give out seats", () => giveSeats(quest), { about }),
    runsIt && button("Start", () => startSession(quest), { about }),
    settleButton(quest, about),
    isOpen && may("act") && button("Sign a hunter up", () => signUpHunter(quest), { about }),
    may("quests") && quest.starts_at && button("Copy to later dates", () => copySession(quest), { about }),
    (isOpen || isHeld(quest)) &&
      (mayRun(quest) || may("quests")) &&
      button("Cancel session", () => cancelSession(quest), { about }),
  ];
}
