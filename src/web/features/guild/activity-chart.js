import { moneyText } from "../../core/format/money.js";
import { count, numberText } from "../../core/format/text.js";
import { dayText } from "../../core/format/time.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { empty } from "../../ui/states.js";

/** @import { Activity } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

/**
 * Two bar charts over the same days, since quests and coins share no scale.
 * @param {Activity} activity
 */
export function activityChart({ days }) {
  if (days.every((day) => day.quests_completed === 0 && day.paid_coppers === 0)) {
    return empty("flag", "No quest was completed in this time", "The chart fills as hunters return.");
  }
  const dates = days.map((day) => dayText(day.date));
  const quests = days.map((day) => day.quests_completed);
  const paid = days.map((day) => day.paid_coppers);
  return h(
    "div",
    "charts",
    bars({
      title: "Quests completed",
      tone: "quests",
      dates,
      values: quests,
      show: numberText,
      say: (value) => count(value, "quest"),
    }),
    bars({ title: "Money paid", tone: "money", dates, values: paid, show: coins, say: moneyText }),
  );
}

/**
 * @param {object} series
 * @param {string} series.title
 * @param {string} series.tone
 * @param {string[]} series.dates
 * @param {number[]} series.values
 * @param {(value: number) => Child} series.show
 * @param {(value: number) => string} series.say
 */
function bars({ title, tone, dates, values, show, say }) {
  const peak = Math.max(1, ...values);
  const total = values.reduce((sum, value) => sum + value, 0);
  const readings = values.map((value, index) => `${dates[index]}: ${say(value)}`);
  const summary = readings.filter((_, index) => values[index]).join("; ");
  const ticks = [0, Math.floor((dates.length - 1) / 2), dates.length - 1];
  return h(
    "figure",
    `chart ${tone}`,
    h("figcaption", {}, title, h("strong", {}, show(total))),
    h("p", "peak", "Best day: ", show(peak)),
    h(
      "div",
      { class: "plot", role: "img", "aria-label": `${title} by day. ${summary}` },
      values.map((value, index) =>
        h("div", { class: value ? "bar" : "bar zero", title: readings[index], "--part": value / peak }),
      ),
    ),
    h(
      "div",
      { class: "axis", "aria-hidden": "true" },
      ticks.map((index) => h("span", {}, dates[index])),
    ),
  );
}
