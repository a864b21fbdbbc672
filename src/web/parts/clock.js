import { announceChange } from "../api/changes.js";
import { serverNow } from "../api/clock.js";
import { rulebook } from "../game/rulebook.js";
import { agoText, fromNowText, momentText, timeLeftText } from "../game/time.js";
import { h } from "../ui/dom.js";

const WORDINGS = { ago: agoText, countdown: timeLeftText, "from-now": fromNowText };

// The server's clock is known only to within a few seconds, and its day must have turned before it is asked.
const LEEWAY_MS = 3000;

/** @param {keyof typeof WORDINGS} kind */
const clockOf = (kind) => (/** @type {string} */ time) =>
  h("time", { class: kind, datetime: time, title: momentText(time) }, WORDINGS[kind](time));

export const ago = clockOf("ago");
export const countdown = clockOf("countdown");
export const fromNow = clockOf("from-now");

export function keepClocksTicking() {
  setInterval(() => {
    for (const clock of document.querySelectorAll("time")) {
      const text = WORDINGS[/** @type {keyof typeof WORDINGS} */ (clock.className)](clock.dateTime);
      if (clock.textContent !== text) clock.textContent = text;
    }
  }, 1000);
}

/**
 * At the guild's midnight its dailies open again, and no event says so.
 * @param {AbortSignal} signal
 */
export function followDays(signal) {
  let day = guildDay();
  const timer = setInterval(() => {
    if (day === guildDay()) return;
    day = guildDay();
    announceChange({});
  }, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
}

function guildDay() {
  const now = new Date(serverNow() - LEEWAY_MS);
  const timeZone = rulebook().time_zone;
  try {
    return now.toLocaleDateString("en", { timeZone });
  } catch {
    // A zone that is newer than the browser: its midnight is most likely on the hour.
    return String(now.getUTCHours());
  }
}
