import { errorText } from "./core/api/problem.js";
import { loadAccess } from "./core/auth/current-user.js";
import { currentSignIn, onUserChange } from "./core/auth/sign-in.js";
import { loadRulebook } from "./core/rulebook.js";
import { joinScreen } from "./features/auth/join-screen.js";
import { signInScreen } from "./features/auth/sign-in-screen.js";
import { loadItemUse } from "./features/economy/items.js";
import { loadHeroRules } from "./features/hero/hero-rules.js";
import { PUBLIC_BOARD, publicBoardScreen } from "./features/quest/public-board-screen.js";
import { loadSessionUse } from "./features/quest/session/sessions.js";
import { shell } from "./shell.js";
import { closeDialogs } from "./ui/dialog.js";
import { h, setChildren } from "./ui/dom.js";
import { guardAgainstMisclicks } from "./ui/misclick-guard.js";
import { keepClocksTicking } from "./ui/relative-time.js";
import { failed, loading } from "./ui/states.js";
import { restoreTheme } from "./ui/theme.js";
import { clearToasts } from "./ui/toast.js";

const JOIN = "#/join/";

const root = document.getElementById("app") ?? document.body;
let lifetime = new AbortController();
let publicRoute = "";

/** The address, if it names a screen that needs no sign-in. */
function publicRouteInAddress() {
  return location.hash === PUBLIC_BOARD || location.hash.startsWith(JOIN) ? location.hash : "";
}

/** @param {boolean} [wasSignedOut] */
async function start(wasSignedOut = false) {
  lifetime.abort();
  lifetime = new AbortController();
  const { signal } = lifetime;
  closeDialogs();
  clearToasts();

  publicRoute = publicRouteInAddress();
  if (publicRoute === PUBLIC_BOARD) return setChildren(root, publicBoardScreen(signal));
  if (publicRoute) return setChildren(root, joinScreen(publicRoute.slice(JOIN.length)));

  const stored = currentSignIn();
  if (!stored) return setChildren(root, signInScreen(wasSignedOut));

  setChildren(root, h("main", "page", loading()));
  try {
    // First, since it decides which character the other requests act as.
    await loadAccess(stored.hunterId);
    await Promise.all([loadHeroRules(), loadRulebook(signal), loadItemUse(signal), loadSessionUse(signal)]);
    if (!signal.aborted) setChildren(root, shell(stored.hunterId, start, signal));
  } catch (error) {
    if (!signal.aborted) setChildren(root, h("main", "page", failed(errorText(error), start)));
  }
}

restoreTheme();
guardAgainstMisclicks();
keepClocksTicking();
onUserChange((wasSignedOut) => !publicRoute && start(wasSignedOut));
addEventListener("hashchange", () => publicRouteInAddress() !== publicRoute && start());
void start();
