// The frame around every screen, and what keeps it up to date.

import { api } from "./core/api/client.js";
import { streamEvents } from "./core/api/event-stream.js";
import { chooseCharacter, onCharacterSwitch } from "./core/auth/character.js";
import { ownHunter, watchAccess } from "./core/auth/current-user.js";
import { signOut } from "./core/auth/sign-in.js";
import { watchDayChange } from "./core/day-change.js";
import { watchRulebook } from "./core/rulebook.js";
import { currencyBalances } from "./features/economy/currencies.js";
import { watchItemUse } from "./features/economy/items.js";
import { AFFECTS_MONEY } from "./features/economy/purse.js";
import { bell } from "./features/notification/bell.js";
import { characterSwitcher } from "./features/people/characters.js";
import { watchRetirement } from "./features/people/own-characters.js";
import { watchSessionUse } from "./features/quest/session/sessions.js";
import { navTabs, sectionInAddress, showScreen } from "./navigation.js";
import { hunterSections, MASTER_SECTIONS } from "./routes.js";
import { button } from "./ui/buttons.js";
import { coins } from "./ui/coins.js";
import { closeDialogs } from "./ui/dialog.js";
import { h, setChildren } from "./ui/dom.js";
import { redrawInPlace, returnTo, watchAddress } from "./ui/history-state.js";
import { icon } from "./ui/icons.js";
import { live } from "./ui/live.js";
import { rankSeal } from "./ui/rank-seal.js";
import { themeButton } from "./ui/theme.js";
import { toast } from "./ui/toast.js";

/**
 * @param {number | null} player Who signed in; null for the Guild Master.
 * @param {() => unknown} restart Called when the user switches character.
 * @param {AbortSignal} signal Aborts when this user leaves.
 */
export function shell(player, restart, signal) {
  const hunterId = ownHunter();
  const sections = hunterId === null ? MASTER_SECTIONS : hunterSections(hunterId);
  const main = h("main", { class: "page", tabindex: -1 });
  const nav = h("nav", { class: "nav-tabs", "aria-label": "Main" });
  const top = h("div", "header-bar");
  const notifications = bell(signal);
  const outage = h("p", { class: "outage", role: "status" });

  const enabled = () => sections.filter((section) => section.isEnabled?.() ?? true);
  function drawFrame() {
    setChildren(top, header(hunterId, notifications.element, player !== null && characterSwitcher(player)));
    setChildren(nav, navTabs(enabled()));
  }
  function redraw() {
    drawFrame();
    redrawInPlace(() => showScreen(enabled(), main, nav));
  }
  /** @param {number} id */
  function switchTo(id) {
    if (player !== null) chooseCharacter(player, id);
    history.replaceState(null, "", "#/");
    restart();
  }
  function onAccessChanged() {
    if (ownHunter() !== hunterId) return switchTo(ownHunter() ?? 0);
    if (!sectionInAddress(enabled())) {
      closeDialogs();
      returnTo("#/", "replaceState");
    }
    redraw();
    toast("The Guild Master has changed your permissions.", "lasting");
  }

  drawFrame();
  watchRulebook(redraw, signal);
  watchItemUse(redraw, signal);
  watchSessionUse(redraw, signal);
  watchDayChange(signal);
  onCharacterSwitch(switchTo);
  if (player !== null) watchRetirement(signal);
  const onClosedByServer = player === null ? () => {} : watchAccess(player, onAccessChanged, signal);
  watchAddress((isFirst) => {
    closeDialogs();
    showScreen(enabled(), main, nav);
    if (!isFirst) main.focus({ preventScroll: true });
  }, signal);
  streamEvents(signal, {
    onStatus: (connected) => setChildren(outage, !connected && "Out of touch with the guild. Reconnecting…"),
    onClosedByServer,
    onOtherCharacter: notifications.markStale,
  });

  const skip = h("button", { type: "button", class: "button skip", onclick: () => main.focus() }, "Skip to content");
  return [h("header", {}, skip, top, outage, nav), main];
}

/**
 * @param {number | null} hunterId
 * @param {...(HTMLElement | false)} tools
 */
function header(hunterId, ...tools) {
  const guild = live({ quiet: true, follows: /^guild\./, load: () => api.get("/guild"), render: ({ name }) => name });
  return [
    h(
      "div",
      "guild-name",
      h("img", { src: "/app/assets/images/crest.svg", alt: "", width: 44, height: 44 }),
      guild.element,
    ),
    hunterId === null ? h("p", "user", icon("crown"), "Guild Master") : hunterBadge(hunterId),
    h("div", "header-tools", tools, themeButton(), button("Sign out", leave, { tone: "bare", icon: "door" })),
  ];
}

/** @param {number} id */
function hunterBadge(id) {
  const badge = live({
    quiet: true,
    follows: AFFECTS_MONEY,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => [
      rankSeal(hunter.rank, "small"),
      h("span", "user-name", hunter.name),
      coins(hunter.money_coppers),
    ],
  });
  badge.element.classList.add("unboxed");
  return h("div", "user", badge.element, currencyBalances(id, 3));
}

function leave() {
  history.replaceState(null, "", "#/");
  signOut();
}
