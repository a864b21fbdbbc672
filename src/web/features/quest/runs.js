import { api } from "../../core/api/client.js";
import { coins } from "../../ui/coins.js";
import { link, panel, rows } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { AFFECTS_QUESTS, STATE_NAMES } from "./quest.js";

/** @param {number} id A repeatable quest. */
export function runsPanel(id) {
  const list = paged({
    follows: AFFECTS_QUESTS,
    load: (cursor) => api.get("/quests", { query: { run_of: id, order: "desc", cursor, limit: 10 } }),
    empty: () => empty("compass", "Nobody has taken it yet", "Each take is a run, which is paid by itself."),
    render: (runs) =>
      rows(runs, (run) => ({
        key: run.id,
        title: link(`#/quests/${run.id}`, run.status),
        detail: [STATE_NAMES[run.state], " · taken ", run.taken_at && ago(run.taken_at)],
        end: coins(run.reward_coppers),
      })),
  });
  return panel("Runs", list.element);
}
