// The quest form's fields for a session.

import { api } from "../../../core/api/client.js";
import { serverNow } from "../../../core/api/server-clock.js";
import { ownHunter } from "../../../core/auth/current-user.js";
import { powerWord } from "../../../core/format/terms.js";
import { count } from "../../../core/format/text.js";
import { SECONDS, startTimeText } from "../../../core/format/time.js";
import { questRankOf } from "../../../core/ranks.js";
import { h, setChildren } from "../../../ui/dom.js";
import { dateTimeField, fieldRow, numberField, orNull, selectField, textField } from "../../../ui/form/fields.js";
import { pickerField } from "../../../ui/form/picker-field.js";
import { MEMBER_SEARCH, memberDetail } from "../../people/hunter-picker.js";
import { hostOf, MAX_SEATS, SEATING_NAMES } from "../session/sessions.js";
import { durationField } from "./duration-field.js";

/** @import { Quest, Seating } from "../../../core/api/types.js" */

/** @typedef {{ id: number, name: string, detail?: string }} Host */

const USUAL_SEATS = 5;
const SEATING_BEFORE_MS = 2 * SECONDS.day * 1000;
const MINUTE_MS = SECONDS.minute * 1000;

// What is sent when a quest has no seats.
export const NO_SESSION = {
  seats: null,
  starts_at: null,
  duration_seconds: null,
  location: null,
  host_id: null,
  seating: null,
  seating_at: null,
  min_power_each: null,
  max_power_each: null,
};

/**
 * @param {Quest | undefined} quest
 * @param {boolean} isSession
 * @param {string | null} [proposedStart]
 */
export async function sessionFields(quest, isSession, proposedStart) {
  const isNewSession = isSession && !quest;
  const seats = numberField({
    name: "seats",
    label: "Seats",
    value: isNewSession ? USUAL_SEATS : quest?.seats,
    required: isNewSession,
    hint: `Up to ${MAX_SEATS}. The host needs none.`,
  });
  const start = dateTimeField({
    name: "starts_at",
    label: "Starts",
    // A proposal may have waited until its date had passed.
    value: proposedStart && Date.parse(proposedStart) > serverNow() ? proposedStart : quest?.starts_at,
    hint: `In your own time.${quest?.signed_up ? " If it moves, everyone signed up is told." : ""}`,
  });
  const length = { name: "duration_seconds", label: "Length", value: quest?.duration_seconds };
  const duration = durationField(length, ["hour", "minute"]);
  const location = textField({
    name: "location",
    label: "Location",
    value: quest?.location,
    hint: "An address, a channel or a link. Only members see it.",
  });
  const host = await hostField(quest, isSession);
  const seating = seatingFields(start.read, quest);
  const range = rangeFields(quest);
  const details = h("div", "form", duration.element, location.element, host.element, seating.content, range.element);

  const hasSeats = () => orNull(seats.read()) !== null;
  /** @returns {{ [Name in keyof typeof NO_SESSION]: Quest[Name] | null }} */
  function read() {
    if (!hasSeats()) return NO_SESSION;
    return {
      seats: seats.read(),
      starts_at: start.read(),
      duration_seconds: duration.read(),
      location: location.read().trim() || null,
      host_id: host.read()[0]?.id ?? null,
      ...seating.read(),
      ...range.read(),
    };
  }
  function preview() {
    for (const element of [start.element, details]) element.hidden = !hasSeats() && !isNewSession;
    seating.preview();
  }
  function summary() {
    const { seats: places, starts_at: time } = read();
    return places ? `${count(places, "seat")}${time ? `, ${startTimeText(time)}` : ""}` : "no seats to sign up for";
  }
  return { content: [fieldRow(seats, start), details], summary, preview, read };
}

/**
 * @param {Quest | undefined} quest
 * @param {boolean} isSession If so, and it is new, the user is its host at first.
 */
export async function hostField(quest, isSession) {
  const isNewSession = isSession && !quest;
  const id = ownHunter();
  const [guild, poster] = await Promise.all([
    api.get("/guild"),
    isNewSession && id ? api.get("/hunters/{id}", { path: { id } }) : null,
  ]);
  /** @type {Host} */
  const master = { id: guild.master.id, name: guild.master.name, detail: "Guild Master" };
  const host = isNewSession ? (poster ?? master) : quest && hostOf(quest);
  const field = pickerField(
    {
      name: "host_id",
      label: "Host",
      most: 1,
      value: host ? [host] : [],
      hint: "They can seat, start, cancel and settle it.",
    },
    {
      ...MEMBER_SEARCH,
      label: "Find a host",
      isLazy: !isSession,
      async load(query) {
        const page = await MEMBER_SEARCH.load(query);
        const isMatch =
          !query.cursor && `${master.name} ${master.detail}`.toLowerCase().includes(query.q?.toLowerCase() ?? "");
        const hunters = page.items.map((card) => ({ id: card.id, name: card.name, detail: memberDetail(card) }));
        return { ...page, items: isMatch ? [master, ...hunters] : hunters };
      },
    },
    (/** @type {Host} */ host) => ({ key: host.id, title: host.name, detail: host.detail }),
    () => true,
  );
  return { ...field, masterId: master.id };
}

/**
 * @param {() => string | null} readStart
 * @param {Quest} [quest]
 */
function seatingFields(readStart, quest) {
  const options = /** @type {[Seating, string][]} */ (Object.entries(SEATING_NAMES));
  const seating = selectField({ name: "seating", label: "Seats go to", options, value: quest?.seating });
  const isUsual = Date.parse(quest?.starts_at ?? "") - Date.parse(quest?.seating_at ?? "") === SEATING_BEFORE_MS;
  const when = h("span", {});
  const time = dateTimeField({
    name: "seating_at",
    label: "Seats are given out",
    value: isUsual ? null : quest?.seating_at,
    hint: when,
  });
  const opened = serverNow();

  /** At short notice the usual time has passed, and the first to come would get the seats after all. */
  function atShortNotice() {
    const start = Date.parse(readStart() ?? "");
    const isShort = start > opened && start - SEATING_BEFORE_MS < opened;
    return isShort ? new Date(Math.floor((opened + start) / 2 / MINUTE_MS) * MINUTE_MS).toJSON() : null;
  }
  const isByWait = () => seating.read() === "longest_wait";
  const isGiven = quest?.seating === "longest_wait" && !quest.awaits_seating;
  return {
    content: [seating.element, time.element],
    preview() {
      time.element.hidden = !isByWait() || isGiven;
      const soon = atShortNotice();
      const usual = soon ? `${startTimeText(soon)}, halfway to the start` : "48 hours before the start";
      setChildren(when, readStart() ? `Blank for ${usual}.` : "Blank to give them out by hand.");
    },
    read: () => ({
      seating: seating.read(),
      seating_at: isByWait() && !isGiven ? (time.read() ?? atShortNotice()) : null,
    }),
  };
}

/** @param {Quest} [quest] */
function rangeFields(quest) {
  const hasOwnLeast = quest?.seats && quest.min_power_each !== questRankOf(quest.objective)?.min_power_each;
  const least = numberField({
    name: "min_power_each",
    label: `Lowest ${powerWord()}`,
    value: hasOwnLeast ? quest.min_power_each : null,
    codes: ["power_too_low"],
    hint: "Blank for its rank’s.",
  });
  const most = numberField({
    name: "max_power_each",
    label: `Highest ${powerWord()}`,
    value: quest?.max_power_each,
    codes: ["power_too_high"],
    hint: "Blank for any.",
  });
  return {
    element: fieldRow(least, most),
    read: () => ({ min_power_each: orNull(least.read()), max_power_each: orNull(most.read()) }),
  };
}
