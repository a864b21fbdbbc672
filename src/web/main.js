import { explain } from "./core/api/problem.js";
import { loadRights } from "./core/auth/current-user.js";
import { currentSession, onUserChange } from "./core/auth/sign-in.js";
import { loadRulebook } from "./core/rulebook.js";
import { joinScreen } from "./features/auth/join-screen.js";
import { signInScreen } from "./features/auth/sign-in-screen.js";
import { loadItemUse } from "./features/economy/items.js";
import { loadHeroRules } from "./features/hero/hero-rules.js";
import { PUBLIC_BOARD, publicBoardScreen } from "./features/quest/public-board-screen.js";
import { loadSessionUse } from "./features/quest/session/sessions.js";
import { hall } from "./shell.js";
import { closeDialogs } from "./ui/dialog.js";
import { h, setChildren } from "./ui/dom.js";
import { guardPresses } from "./ui/misclick-guard.js";
import { keepClocksTicking } from "./ui/relative-time.js";
import { failed, loading } from "./ui/states.js";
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
