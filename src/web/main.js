import { explain } from "./api/problem.js";
import { currentSession, onUserChange } from "./api/session.js";
import { loadHeroRules } from "./game/heroes.js";
import { loadRulebook } from "./game/rulebook.js";
import { hall } from "./hall.js";
import { keepClocksTicking } from "./parts/clock.js";
import { signInScreen } from "./screens/sign-in.js";
import { closeDialogs } from "./ui/dialog.js";
import { h, setChildren } from "./ui/dom.js";
import { failed, loading } from "./ui/states.js";
import { guardPresses } from "./ui/steady.js";
import { restoreTheme } from "./ui/theme.js";
import { clearToasts } from "./ui/toast.js";

const root = document.getElementById("app") ?? document.body;
let visit = new AbortController();

/** @param {boolean} [wasTurnedOut] */
async function start(wasTurnedOut = false) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  closeDialogs();
  clearToasts();

  const session = currentSession();
  if (!session) return setChildren(root, signInScreen(wasTurnedOut));

  setChildren(root, h("main", "page", loading()));
  try {
    await Promise.all([loadHeroRules(), loadRulebook(signal)]);
    if (!signal.aborted) setChildren(root, hall(session.hunterId, signal));
  } catch (error) {
    if (!signal.aborted) setChildren(root, h("main", "page", failed(explain(error), start)));
  }
}

restoreTheme();
guardPresses();
keepClocksTicking();
onUserChange(start);
void start();
