import { emitChange } from "./api/changes.js";
import { serverNow } from "./api/server-clock.js";
import { rulebook } from "./rulebook.js";

// The server's time is known only to within seconds, and its day must have changed before screens reload.
const LEEWAY_MS = 3000;

/**
 * Reloads screens at the guild's midnight, when daily quests become available again without an event.
 * @param {AbortSignal} signal
 */
export function watchDayChange(signal) {
  let day = guildDay();
  const timer = setInterval(() => {
    if (day === guildDay()) return;
    day = guildDay();
    emitChange({});
  }, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
}

function guildDay() {
  const now = new Date(serverNow() - LEEWAY_MS);
  const timeZone = rulebook().time_zone;
  try {
    return now.toLocaleDateString("en", { timeZone });
  } catch {
    // The browser does not know the zone, so reload every hour: midnight is most likely on the hour.
    return String(now.getUTCHours());
  }
}
