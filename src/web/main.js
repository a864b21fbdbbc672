import { explain } from "./api/problem.js";
import { loadRights } from "./api/rights.js";
import { currentSession, onUserChange } from "./api/session.js";
import { loadHeroRules } from "./game/heroes.js";
import { loadItemUse } from "./game/items.js";
import { loadRulebook } from "./game/rulebook.js";
import { loadSessionUse } from "./game/sessions.js";
import { hall } from "./hall.js";
import { keepClocksTicking } from "./parts/clock.js";
import { joinScreen } from "./screens/join.js";
import { PUBLIC_BOARD, publicBoardScreen } from "./screens/public-board.js";
import { signInScreen } from "./screens/sign-in.js";
import { closeDialogs } from "./ui/dialog.js";
import { h, setChildren } from "./ui/dom.js";
import { failed, loading } from "./ui/states.js";
import { guardPresses } from "./ui/steady.js";
import { restoreTheme } from "./ui/theme.js";
import { clearToasts } from "./ui/toast.js";

const JOIN = "#/join/";

const root = document.getElementById("app") ?? document.body;
let visit = new AbortController();
let door = "";

/** The address, if it names a screen that needs no sign-in. */
function doorInAddress() {
  return location.hash === PUBLIC_BOARD || location.hash.startsWith(JOIN) ? location.hash : "";
}

/** @param {boolean} [wasTurnedOut] */
async function start(wasTurnedOut = false) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  closeDialogs();
  clearToasts();

  door = doorInAddress();
  if (door === PUBLIC_BOARD) return setChildren(root, publicBoardScreen(signal));
  if (door) return setChildren(root, joinScreen(door.slice(JOIN.length)));

  const session = currentSession();
  if (!session) return setChildren(root, signInScreen(wasTurnedOut));

  setChildren(root, h("main", "page", loading()));
  try {
    // First, since it settles whom the other requests act as.
    await loadRights(session.hunterId);
    await Promise.all([loadHeroRules(), loadRulebook(signal), loadItemUse(signal), loadSessionUse(signal)]);
    if (!signal.aborted) setChildren(root, hall(session.hunterId, start, signal));
  } catch (error) {
    if (!signal.aborted) setChildren(root, h("main", "page", failed(explain(error), start)));
  }
}

restoreTheme();
guardPresses();
keepClocksTicking();
onUserChange((wasTurnedOut) => !door && start(wasTurnedOut));
addEventListener("hashchange", () => doorInAddress() !== door && start());
void start();
