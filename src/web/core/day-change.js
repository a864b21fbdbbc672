import { emitChange } from "./api/changes.js";
import { serverNow } from "./api/server-clock.js";
import { rulebook } from "./rulebook.js";

// The server's clock is known only to within a few seconds, and its day must have turned before it is asked.
const LEEWAY_MS = 3000;

/**
 * At the guild's midnight its dailies open again, and no event says so.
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
    // A zone that is newer than the browser: its midnight is most likely on the hour.
    return String(now.getUTCHours());
  }
}
