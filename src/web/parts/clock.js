import { agoText, momentText, timeLeftText } from "../game/time.js";
import { h } from "../ui/dom.js";

/** @param {string} time */
export function ago(time) {
  return h("time", { class: "ago", datetime: time, title: momentText(time) }, agoText(time));
}

/** @param {string} dueAt */
export function countdown(dueAt) {
  return h("time", { class: "countdown", datetime: dueAt, title: momentText(dueAt) }, timeLeftText(dueAt));
}

export function keepClocksTicking() {
  setInterval(() => {
    for (const clock of document.querySelectorAll("time")) {
      const text = clock.matches(".countdown") ? timeLeftText(clock.dateTime) : agoText(clock.dateTime);
      if (clock.textContent !== text) clock.textContent = text;
    }
  }, 1000);
}
