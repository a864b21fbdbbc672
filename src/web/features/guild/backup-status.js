import { api } from "../../core/api/client.js";
import { agoText } from "../../core/format/time.js";
import { facts } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { callout } from "../../ui/states.js";

const POLL_MS = 60_000;

/** When the server last backed itself up, with a warning if it does not. */
export function backupStatus() {
  return live({
    follows: /^guild\./,
    pollMs: POLL_MS,
    load: () => api.get("/server/backups"),
    render: ({ enabled, last_success_at: lastSuccess, failing }) => {
      const state = enabled ? (lastSuccess ? agoText(lastSuccess) : "None yet") : "Off on this server";
      return [
        facts([["Last automatic backup", state]]),
        failing && callout("bad", "The latest backup failed. Tell whoever runs this server; its log says why."),
      ];
    },
  }).element;
}
