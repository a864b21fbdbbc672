import { agoText, dateTimeText, fromNowText, timeLeftText } from "../core/format/time.js";
import { h } from "./dom.js";

const FORMATTERS = { ago: agoText, countdown: timeLeftText, "from-now": fromNowText };

/** @param {keyof typeof FORMATTERS} kind */
const clockOf = (kind) => (/** @type {string} */ time) =>
  h("time", { class: kind, datetime: time, title: dateTimeText(time) }, FORMATTERS[kind](time));

export const ago = clockOf("ago");
export const countdown = clockOf("countdown");
export const fromNow = clockOf("from-now");

export function keepClocksTicking() {
  setInterval(() => {
    for (const clock of document.querySelectorAll("time")) {
      const text = FORMATTERS[/** @type {keyof typeof FORMATTERS} */ (clock.className)](clock.dateTime);
      if (clock.textContent !== text) clock.textContent = text;
    }
  }, 1000);
}
