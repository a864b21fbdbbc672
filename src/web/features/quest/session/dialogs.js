// Signing up for a session, leaving it, and starting it.

import { api } from "../../../core/api/client.js";
import { ownHunter } from "../../../core/auth/current-user.js";
import { totalPowerText } from "../../../core/format/terms.js";
import { count, isolated, quoted } from "../../../core/format/text.js";
import { startTimeText } from "../../../core/format/time.js";
import { button } from "../../../ui/buttons.js";
import { confirmDialog, formDialog, openDialog } from "../../../ui/dialog.js";
import { h, setChildren } from "../../../ui/dom.js";
import { callout } from "../../../ui/states.js";
import { toast } from "../../../ui/toast.js";
import { hunterPicker } from "../../people/hunter-picker.js";
import { ifQuestUnchanged } from "../if-unchanged.js";
import { attendanceField } from "./attendance-field.js";
import { signUpsOf } from "./sessions.js";

/** @import { Quest, SignUp } from "../../../core/api/types.js" */

/**
 * @param {Quest} quest
 * @param {number} [actAs]
 */
export async function joinSession(quest, actAs) {
  // Without If-Match, since every other sign-up changes the ETag and none of them changes the terms.
  const { hunter, seated, position } = await ifQuestUnchanged(quest, () =>
    api.post("/quests/{id}/sign-ups", { path: { id: quest.id }, actAs }),
  );
  const [has, is] = actAs ? [`${isolated(hunter.name)} has`, `${isolated(hunter.name)} is`] : ["You have", "You are"];
  if (quest.awaits_seating) {
    const when = quest.seating_at ? `on ${startTimeText(quest.seating_at)}` : "later";
    return toast(`${is} signed up for ${quoted(quest.title)}. The seats are given out ${when}.`);
  }
  const ahead = quest.seating === "chosen" ? quest.seats_taken : (quest.seats ?? 0);
  const place = seated ? `${has} a seat at` : `${is} number ${position - ahead} on the waiting list of`;
  toast(`${place} ${quoted(quest.title)}.`);
}

/** @param {Quest} quest */
export function signUpHunter(quest) {
  openDialog(`Sign a hunter up for ${quoted(quest.title)}`, () => {
    const search = hunterPicker({
      action: (hunter) => button("Sign up", () => joinSession(quest, hunter.id), { about: hunter.name }),
    });
    return search.element;
  });
}

/**
 * @param {Quest} quest
 * @param {SignUp} signUp
 */
export function leaveSession(quest, { hunter, seated }) {
  const isOwn = hunter.id === ownHunter();
  const title = quoted(quest.title);
  const loss = seated ? "The seat goes to the first who waits." : "The place on the list is given up.";
  confirmDialog(
    isOwn ? `Leave ${title}?` : `Remove ${isolated(hunter.name)} from ${title}?`,
    `${loss} Signing up again starts at the back.`,
    {
      submitLabel: isOwn ? "Leave session" : "Remove",
      async submit() {
        await api.delete("/quests/{id}/sign-ups/{hunter_id}", { path: { id: quest.id, hunter_id: hunter.id } });
        return `${isOwn ? "You are" : `${isolated(hunter.name)} is`} no longer signed up for ${title}.`;
      },
    },
  );
}

/**
 * Sends the participants' ids, so that later sign-ups do not change who goes.
 * @param {Quest} quest
 */
export async function startSession(quest) {
  const attendance = attendanceField("Who goes", await signUpsOf(quest));
  const summary = h("div", { role: "status" });
  formDialog(`Start ${quoted(quest.title)}`, {
    content: attendance.element,
    summary,
    submitLabel: "Start session",
    preview() {
      const company = attendance.read();
      const power = company.reduce((sum, card) => sum + (card.power ?? 0), 0);
      const isWeak = power < quest.min_power;
      const strength = `${count(company.length, "hunter")} with ${totalPowerText(power)}.`;
      const doubt = isWeak && ` Its rank asks for ${totalPowerText(quest.min_power)}.`;
      setChildren(summary, company.length > 0 && callout(isWeak ? "warning" : "plain", strength, doubt));
    },
    async submit() {
      const call = { path: { id: quest.id }, body: { hunter_ids: attendance.ids() } };
      await ifQuestUnchanged(quest, (etag) => api.post("/quests/{id}/start", { ...call, etag }));
      return `${quoted(quest.title)} has begun.`;
    },
  });
}
