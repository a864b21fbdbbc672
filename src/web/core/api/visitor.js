// How the app sets up the client of clients/javascript.

import { Guildhall } from "../../../../clients/javascript/src/index.js";
import { withNamesIsolated } from "../format/text.js";
import { UNREACHABLE } from "./problem.js";
import { syncClock } from "./server-clock.js";
import { screenDetail } from "./wording.js";

/** @import { Options } from "../../../../clients/javascript/src/index.js" */

/** For requests that read a whole guild. */
export const SLOW_TIMEOUT_MS = 300_000;

/** @type {Options} */
export const CLIENT_OPTIONS = {
  url: "",
  // A screen says at once that the server is away, and its buttons and forms retry: see idempotency.js.
  retries: 0,
  async fetch(url, init) {
    const response = await fetch(url, init);
    syncClock(response);
    return response;
  },
  describeError(problem, status) {
    if (!status) return UNREACHABLE;
    const detail = screenDetail(problem);
    return detail ? withNamesIsolated(detail) : `The guild hall answered with status ${status}. Try again in a moment.`;
  },
};

/** For the routes that need no sign-in. */
export const visitor = new Guildhall(CLIENT_OPTIONS);
