import { errorText } from "./core/api/problem.js";
import { playedCharacter } from "./core/auth/character.js";
import { loadAccess } from "./core/auth/current-user.js";
import { currentSignIn, onUserChange } from "./core/auth/sign-in.js";
import { loadRulebook } from "./core/rulebook.js";
import { joinScreen } from "./features/auth/join-screen.js";
import { setupScreen } from "./features/auth/setup-screen.js";
import { signInScreen } from "./features/auth/sign-in-screen.js";
import { loadItemUse } from "./features/economy/items.js";
import { PUBLIC_BOARD, publicBoardScreen } from "./features/quest/public-board-screen.js";
import { loadSessionUse } from "./features/quest/session/sessions.js";
import { closeDialogs } from "./ui/dialog.js";
import { h, setChildren } from "./ui/dom.js";
import { guardAgainstMisclicks } from "./ui/misclick-guard.js";
import { keepClocksTicking } from "./ui/relative-time.js";
import { failed, failedToDownload, loading } from "./ui/states.js";
import { restoreTheme } from "./ui/theme.js";
import { clearToasts } from "./ui/toast.js";

const JOIN = "#/join/";
const SETUP = "#/setup/";
const LOGIN = "#/login/";
const LINK = "#/link/";

const root = document.getElementById("app") ?? document.body;
// Begun at once, so that it arrives while the user types their password.
const shellCode = import("./shell.js").catch(() => null);
let lifetime = new AbortController();
let publicRoute = "";

/** The address, if it names a screen that stands outside the shell. */
function publicRouteInAddress() {
  const { hash } = location;
  return hash === PUBLIC_BOARD || [JOIN, SETUP, LOGIN, LINK].some((start) => hash.startsWith(start)) ? hash : "";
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
  if (publicRoute.startsWith(SETUP)) return setChildren(root, setupScreen(publicRoute.slice(SETUP.length)));
  if (publicRoute.startsWith(JOIN)) return setChildren(root, joinScreen(publicRoute.slice(JOIN.length)));
  if (publicRoute.startsWith(LOGIN)) return showDiscordScreen("loginScreen", publicRoute.slice(LOGIN.length), signal);

  const stored = currentSignIn();
  if (!stored) return setChildren(root, signInScreen(wasSignedOut));
  if (publicRoute) return showDiscordScreen("linkScreen", publicRoute.slice(LINK.length), signal);

  setChildren(root, h("main", "page", loading()));
  try {
    const access = loadAccess(stored.hunterId);
    // The other requests act as the character, who may be gone.
    if (playedCharacter()) await access;
    // These are six requests, which is all that a browser sends at once over HTTP/1.1.
    await Promise.all([access, loadRulebook(signal), loadItemUse(signal), loadSessionUse(signal)]);
    const code = await shellCode;
    if (signal.aborted) return;
    setChildren(root, code ? code.shell(stored.hunterId, start, signal) : h("main", "page", failedToDownload()));
  } catch (error) {
    if (!signal.aborted) setChildren(root, h("main", "page", failed(errorText(error), start)));
  }
}

/**
 * @param {"loginScreen" | "linkScreen"} name
 * @param {string} code
 * @param {AbortSignal} signal
 */
async function showDiscordScreen(name, code, signal) {
  const screens = await import("./features/discord/link-screens.js").catch(() => null);
  if (!signal.aborted) setChildren(root, screens ? screens[name](code) : h("main", "page", failedToDownload()));
}

restoreTheme();
guardAgainstMisclicks();
keepClocksTicking();
onUserChange((wasSignedOut) => (!publicRoute || publicRoute.startsWith(LINK)) && start(wasSignedOut));
addEventListener("hashchange", () => publicRouteInAddress() !== publicRoute && start());
void start();
