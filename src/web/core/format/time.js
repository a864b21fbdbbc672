import { serverNow } from "../api/server-clock.js";
import { count } from "./text.js";

export const SECONDS = { day: 86_400, hour: 3600, minute: 60, second: 1 };

const dateTimes = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const startTimes = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const clocks = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const weekdays = new Intl.DateTimeFormat(undefined, { weekday: "long", month: "long", day: "numeric" });
const fullDates = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
const days = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

/** @param {number} seconds */
export function splitDuration(seconds) {
  return {
    day: Math.floor(seconds / SECONDS.day),
    hour: Math.floor((seconds % SECONDS.day) / SECONDS.hour),
    minute: Math.floor((seconds % SECONDS.hour) / SECONDS.minute),
    second: Math.floor(seconds % SECONDS.minute),
  };
}

/**
 * The largest units of a duration, such as "2 days 3 hours".
 * @param {number} seconds
 * @param {number} [precision] How many units to look at.
 */
export function durationText(seconds, precision = 2) {
  const parts = Object.entries(splitDuration(seconds));
  const largest = parts.findIndex(([, amount]) => amount > 0);
  const shown = parts.slice(largest, largest + precision).filter(([, amount]) => amount > 0);
  return shown.map(([unit, amount]) => count(amount, unit)).join(" ");
}

/** @param {string} dueAt */
export function timeLeftText(dueAt) {
  const seconds = (Date.parse(dueAt) - serverNow()) / 1000;
  return seconds < 1 ? "Time is up" : `${durationText(seconds)} left`;
}

/** @param {string} time */
export function agoText(time) {
  const seconds = (serverNow() - Date.parse(time)) / 1000;
  if (seconds < SECONDS.minute) return "just now";
  return seconds < 7 * SECONDS.day ? `${durationText(seconds, 1)} ago` : dateTimeText(time);
}

/** @param {string} time */
export function dateTimeText(time) {
  return dateTimes.format(new Date(time));
}

/**
 * "in 2 days 3 hours", "5 minutes ago".
 * @param {string} time
 */
export function fromNowText(time) {
  const seconds = (Date.parse(time) - serverNow()) / 1000;
  if (Math.abs(seconds) < SECONDS.minute) return "about now";
  const distance = durationText(Math.abs(seconds), Math.abs(seconds) < SECONDS.hour ? 1 : 2);
  return seconds > 0 ? `in ${distance}` : `${distance} ago`;
}

/**
 * "Sat, Mar 8, 7:00 PM" in the user's time and locale; one that is months away has its year in place of the weekday.
 * @param {string} time
 */
export function startTimeText(time) {
  return isNear(time) ? startTimes.format(new Date(time)) : dateTimeText(time);
}

/**
 * "Saturday, March 8", with its year if it is months away.
 * @param {string} time
 */
export function weekdayText(time) {
  return (isNear(time) ? weekdays : fullDates).format(new Date(time));
}

/** @param {string} time */
export function clockText(time) {
  return clocks.format(new Date(time));
}

/** @param {string} time */
function isNear(time) {
  return Math.abs(Date.parse(time) - serverNow()) / 1000 < 90 * SECONDS.day;
}

/** The user's time zone, such as "America/New York". */
export function zoneName() {
  return startTimes.resolvedOptions().timeZone.replaceAll("_", " ");
}

/** @param {string} date Like 2025-03-01. */
export function dayText(date) {
  return days.format(new Date(date));
}

/**
 * The days of a period, such as "Mar 3 – 9, 2025".
 * @param {string} from
 * @param {string} until The first moment after it.
 * @param {string} timeZone
 */
export function spanText(from, until, timeZone) {
  const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone });
  return dates.formatRange(Date.parse(from), Date.parse(until) - 1);
}
