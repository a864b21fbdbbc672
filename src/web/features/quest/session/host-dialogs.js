// Giving out a session's seats, copying it and cancelling it.

import { api } from "../../../core/api/client.js";
import { powerText } from "../../../core/format/terms.js";
import { count, listed, quoted } from "../../../core/format/text.js";
import { startTimeText } from "../../../core/format/time.js";
import { rulebook } from "../../../core/rulebook.js";
import { formDialog } from "../../../ui/dialog.js";
import { h, setChildren } from "../../../ui/dom.js";
import { checkField, fieldRow, grouped, numberField, textField } from "../../../ui/form/fields.js";
import { fieldError } from "../../../ui/form/form.js";
import { callout } from "../../../ui/states.js";
import { ifQuestUnchanged } from "../if-unchanged.js";
import { byLongestWait, lastPlayedText, membersByWait } from "./last-played.js";
import { signUpsOf } from "./sessions.js";

/** @import { Quest } from "../../../core/api/types.js" */

/** @param {Quest} quest */
export async function giveSeats(quest) {
  const [signUps, members] = await Promise.all([signUpsOf(quest), membersByWait()]);
  const applicants = signUps.map(({ hunter, seated }) => ({
    ...hunter,
    seated,
    last_played_at: members.find(({ id }) => id === hunter.id)?.last_played_at ?? null,
  }));
  const seats = quest.seats ?? 0;
  const title = `Give out the seats of ${quoted(quest.title)}`;

  /** @param {number[]} [ids] */
  async function send(ids) {
    const call = { path: { id: quest.id }, body: { hunter_ids: ids } };
    const seated = await ifQuestUnchanged(quest, () => api.post("/quests/{id}/seat", call));
    return `${count(seated.seats_taken, "seat")} given, and everyone is told.`;
  }

  if (quest.seating === "longest_wait") {
    const names = applicants.toSorted(byLongestWait).map(({ name }) => name);
    const waiting = names.length > seats && ` Waiting, in this order: ${listed(names.slice(seats))}.`;
    return formDialog(title, {
      content: [
        h("p", {}, "The seats go to those who have gone longest without a session. Whoever signs up later comes last."),
        callout("plain", names.length ? `Seated: ${listed(names.slice(0, seats))}.` : "Nobody has signed up.", waiting),
      ],
      submitLabel: "Give out seats",
      submit: () => send(),
    });
  }

  const boxes = applicants.map((applicant) => ({
    ...applicant,
    ...checkField({
      name: `seat-${applicant.id}`,
      label: applicant.name,
      value: applicant.seated,
      hint: `${powerText(applicant.power)} · ${lastPlayedText(applicant)}`,
    }),
  }));
  const chosen = () => boxes.filter((box) => box.read()).map(({ id }) => id);
  const list = h(
    "div",
    "checkboxes",
    boxes.map((box) => box.element),
  );
  const summary = h("div", { role: "status" });
  formDialog(title, {
    content: grouped({ name: "hunter_ids", label: "Who gets a seat" }, list),
    summary,
    submitLabel: "Give out seats",
    preview() {
      const losing = boxes.filter((box) => box.seated && !box.read()).map(({ name }) => name);
      const loss = losing.length > 0 && ` No longer seated: ${listed(losing)}.`;
      setChildren(
        summary,
        callout("plain", `${chosen().length} of ${count(seats, "seat")} given. The rest wait.`, loss),
      );
    },
    async submit() {
      if (!chosen().length) throw fieldError("hunter_ids", "Tick at least one hunter.");
      if (chosen().length > seats) throw fieldError("hunter_ids", "Tick no more than there are seats.");
      return send(chosen());
    },
  });
}

/** @param {Quest} quest */
export function copySession(quest) {
  const days = numberField({
    name: "every_days",
    label: "Days apart",
    required: true,
    value: 7,
    hint: "7 for weekly.",
  });
  const copies = numberField({ name: "count", label: "Copies", required: true, value: 4, hint: "Up to 52." });
  const zone = rulebook().time_zone.replaceAll("_", " ");
  formDialog(`Copy ${quoted(quest.title)} to later dates`, {
    content: [
      h("p", {}, `Each copy is a session of its own, with no sign-ups, at the same time of day in ${zone}.`),
      fieldRow(days, copies),
    ],
    submitLabel: "Post copies",
    async submit() {
      const body = { every_days: days.read(), count: copies.read() };
      const { items } = await api.post("/quests/{id}/copies", { path: { id: quest.id }, body });
      return `${count(items.length, "session")} posted, until ${startTimeText(items.at(-1)?.starts_at ?? "")}.`;
    },
  });
}

/** @param {Quest} quest */
export function cancelSession(quest) {
  const hint = "Everyone who has signed up is told, with this reason.";
  const reason = textField({ name: "reason", label: "Reason", long: true, required: true, hint });
  formDialog(`Cancel ${quoted(quest.title)}?`, {
    content: [
      h(
        "p",
        {},
        "It pays nothing and cannot be reopened. To keep the players and play at another time, move it instead.",
      ),
      reason.element,
    ],
    tone: "danger",
    submitLabel: "Call it off",
    async submit() {
      const call = { path: { id: quest.id }, body: { reason: reason.read() } };
      await ifQuestUnchanged(quest, () => api.post("/quests/{id}/cancel", call));
      return `${quoted(quest.title)} is cancelled.`;
    },
  });
}
