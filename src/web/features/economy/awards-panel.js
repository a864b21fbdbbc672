// Every award that was given, each with Undo.

import { api } from "../../core/api/client.js";
import { mayReward } from "../../core/auth/current-user.js";
import { awardText } from "../../core/format/bundles.js";
import { isolated, quoted } from "../../core/format/text.js";
import { dateTimeText } from "../../core/format/time.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { filterBar, noMatches } from "../../ui/filters.js";
import { link, panel, rows, tag } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { hunterFilter } from "../people/hunter-filter.js";
import { leaderboardText } from "./award-dialog.js";
import { shortfallField } from "./shortfall-field.js";

/** @import { Award } from "../../core/api/types.js" */

export function awardsPanel() {
  const hunter = hunterFilter("Whose awards?");
  const list = paged({
    follows: /^(award\.|hunter\.|quest\.amended)/,
    load: (cursor) => api.get("/awards", { query: { hunter_id: hunter.read() || undefined, cursor, limit: 10 } }),
    empty: () =>
      hunter.read() ? noMatches() : empty("spark", "No awards yet", "Each is listed here, and can be undone."),
    render: (awards) => rows(awards, awardRow),
  });
  return panel("Awards", [filterBar({ hunter }, list.reload, "Filter the awards"), list.element]);
}

/** @param {Award} award */
const nameOf = (award) => isolated(award.hunter_name ?? "A former member");

/** @param {Award} award */
function awardRow(award) {
  const { id, reason, quest_id: quest, earned, as_of: asOf, created_at: time } = award;
  const sentence = `${nameOf(award)} ${awardText(award) || "received nothing"}`;
  const mayUndo = award.hunter_name && mayReward(award.hunter_id);
  return {
    key: id,
    title: sentence,
    detail: [
      quest ? link(`#/quests/${quest}`, reason) : isolated(reason),
      " · ",
      ago(time),
      earned &&
        !award.undone_at &&
        (quest || asOf === time ? " · on the leaderboard" : ` · on the leaderboard of ${dateTimeText(asOf)}`),
    ],
    end: award.undone_at ? tag("Undone") : mayUndo && button("Undo", () => undoAward(award), { about: sentence }),
  };
}

/** @param {Award} award */
function undoAward(award) {
  const shortfall = shortfallField();
  const effect = awardText(award, ["will give back", "will get back"]) || "will keep all that they have";
  formDialog("Undo this award?", {
    content: [
      h("p", {}, `${nameOf(award)} ${effect}, as if ${quoted(award.reason)} had never been awarded.`),
      h("p", {}, leaderboardText(award, award.as_of)),
      shortfall.element,
    ],
    tone: "danger",
    submitLabel: "Undo the award",
    async submit() {
      const body = { forgive_shortfall: shortfall.read() };
      await api.post("/awards/{id}/undo", { path: { id: award.id }, body }).catch(shortfall.offerAfter);
      return `The award to ${nameOf(award)} is undone.`;
    },
  });
}
