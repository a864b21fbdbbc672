// Sessions as compact rows, under a heading for each day.

import { nullOn } from "../../../core/api/problem.js";
import { isMaster, ownHunter } from "../../../core/auth/current-user.js";
import { powerRangeText } from "../../../core/format/terms.js";
import { isolated } from "../../../core/format/text.js";
import { clockText, startTimeText, weekdayText } from "../../../core/format/time.js";
import { h } from "../../../ui/dom.js";
import { link, rows, tag } from "../../../ui/layout.js";
import { eligibilityOf, reasonsText } from "../eligibility.js";
import { isHost, placeText, seatsText, signUpsOf } from "./sessions.js";
import { isSignedUp, joinButton } from "./sign-ups.js";

/** @import { Quest, SignUp, Verdict } from "../../../core/api/types.js" */
/** @import { Row } from "../../../ui/layout.js" */

/** @typedef {{ quest: Quest, verdict?: Verdict, own?: SignUp }} Entry */

/**
 * Adds where the user stands with each session. One that has gone meanwhile is left out.
 * @param {Quest[]} quests
 * @param {{ withOwn?: boolean }} [options] Without the user's own sessions, it takes one round trip fewer.
 * @returns {Promise<Entry[]>}
 */
export async function agendaEntries(quests, { withOwn = true } = {}) {
  /** @param {Quest} quest */
  async function entryOf(quest) {
    if (isMaster()) return { quest };
    const verdict = (await eligibilityOf(quest)).sign_up;
    if (!withOwn && isSignedUp(verdict)) return null;
    const signUps = isSignedUp(verdict) ? await signUpsOf(quest) : [];
    return { quest, verdict, own: signUps.find(({ hunter }) => hunter.id === ownHunter()) };
  }
  const entries = await Promise.all(quests.map((quest) => entryOf(quest).catch(nullOn("not_found"))));
  return entries.filter((entry) => entry !== null);
}

/** @param {Entry[]} entries Soonest first. */
export function agenda(entries) {
  const dayOf = (/** @type {Entry} */ { quest }) => (quest.starts_at ? weekdayText(quest.starts_at) : "No date yet");
  const days = [...new Set(entries.map(dayOf))].map((day) =>
    h(
      "div",
      { "data-key": day },
      h("h3", {}, day),
      rows(
        entries.filter((entry) => dayOf(entry) === day),
        agendaRow,
      ),
    ),
  );
  return h("div", "agenda", days);
}

/**
 * @param {Entry} entry
 * @returns {Row}
 */
function agendaRow(entry) {
  const { id, title, starts_at: start, host_name: host, location } = entry.quest;
  const about = [powerRangeText(entry.quest), host && `with ${isolated(host)}`, location && isolated(location)];
  return {
    key: id,
    title: [start && h("span", "agenda-time", clockText(start)), " ", link(`#/quests/${id}`, title)],
    detail: [
      h("p", "agenda-about", about.filter(Boolean).join(" · ")),
      h("p", {}, seatsText(entry.quest)),
      obstacle(entry),
    ],
    end: standing(entry),
  };
}

/** @param {Entry} entry */
function obstacle({ quest, verdict, own }) {
  return verdict && !own && !isHost(quest) && h("p", {}, reasonsText(verdict.reasons.slice(0, 1)));
}

/** @param {Entry} entry */
function standing({ quest, verdict, own }) {
  if (own) return tag(placeText(quest, own), own.seated ? "good" : "");
  if (isHost(quest)) return tag("You host", "good");
  return verdict?.eligible && joinButton(quest, verdict);
}

/**
 * For a list that is not grouped by day.
 * @param {Quest} quest
 * @returns {Row}
 */
export function datedRow(quest) {
  const { id, title, starts_at: start, location } = quest;
  const about = [start && startTimeText(start), location && isolated(location), seatsText(quest)];
  return { key: id, title: link(`#/quests/${id}`, title), detail: about.filter(Boolean).join(" · ") };
}
