// The frame around every screen: the beam, the banners, and the routing between screens.

import { api } from "./core/api/client.js";
import { followEvents } from "./core/api/event-stream.js";
import { chooseCharacter } from "./core/auth/character.js";
import { followRights, ownHunter } from "./core/auth/current-user.js";
import { signOut } from "./core/auth/sign-in.js";
import { followDays } from "./core/day-change.js";
import { followRulebook } from "./core/rulebook.js";
import { followItemUse } from "./features/economy/items.js";
import { AFFECTS_MONEY } from "./features/economy/purse.js";
import { tellNews } from "./features/event/notifications.js";
import { characterSwitcher } from "./features/people/characters.js";
import { followSessionUse } from "./features/quest/session/sessions.js";
import { hunterSections, MASTER_SECTIONS, OFFICE_SECTIONS } from "./routes.js";
import { button } from "./ui/buttons.js";
import { coins } from "./ui/coins.js";
import { closeDialogs } from "./ui/dialog.js";
import { h, setChildren } from "./ui/dom.js";
import { followAddress, redrawInPlace, returnTo } from "./ui/history-state.js";
import { icon } from "./ui/icons.js";
import { tabs } from "./ui/layout.js";
import { live } from "./ui/live.js";
import { missing } from "./ui/not-found.js";
import { seal } from "./ui/rank-seal.js";
import { themeButton } from "./ui/theme.js";
import { toast } from "./ui/toast.js";

/** @import { Section } from "./routes.js" */

/**
 * @param {number | null} player Who signed in; null for the Guild Master.
 * @param {() => unknown} restart For when another of their characters is played.
 * @param {AbortSignal} signal Aborts when this user leaves.
 */
export function hall(player, restart, signal) {
  const hunterId = ownHunter();
  const sections = hunterId === null ? MASTER_SECTIONS : [...OFFICE_SECTIONS, ...hunterSections(hunterId)];
  const main = h("main", { class: "page", tabindex: -1 });
  const nav = h("nav", { class: "banners", "aria-label": "Main" });
  const top = h("div", "beam");
  const outage = h("p", { class: "outage", role: "status" });

  const inPlay = () => sections.filter((section) => section.isInPlay?.() ?? true);
  function drawFrame() {
    setChildren(top, beam(hunterId, player !== null && characterSwitcher(player, switchTo)));
    setChildren(nav, banners(inPlay()));
  }
  function redraw() {
    drawFrame();
    redrawInPlace(() => showScreen(inPlay(), main, nav));
  }
  /** @param {number} id */
  function switchTo(id) {
    if (player !== null) chooseCharacter(player, id);
    history.replaceState(null, "", "#/");
    restart();
  }
  function onRightsChanged() {
    if (ownHunter() !== hunterId) return switchTo(ownHunter() ?? 0);
    if (!sectionInAddress(inPlay())) {
      closeDialogs();
      returnTo("#/", "replaceState");
    }
    redraw();
    toast("The Guild Master has changed your permissions.", "lasting");
  }

  drawFrame();
  followRulebook(redraw, signal);
  followItemUse(redraw, signal);
  followSessionUse(redraw, signal);
  followDays(signal);
  const onDismissal = player === null ? () => {} : followRights(player, onRightsChanged, signal);
  followAddress((isFirst) => {
    closeDialogs();
    showScreen(inPlay(), main, nav);
    if (!isFirst) main.focus({ preventScroll: true });
  }, signal);
  if (hunterId !== null) tellNews(hunterId, signal);
  followEvents(signal, {
    onStatus: (connected) => setChildren(outage, !connected && "Out of touch with the guild. Reconnecting…"),
    onDismissal,
  });

  const skip = h("button", { type: "button", class: "button skip", onclick: () => main.focus() }, "Skip to content");
  return [h("header", {}, skip, top, outage, nav), main];
}

/**
 * An officer's office screens share one banner, and have tabs beneath it.
 * @param {Section[]} sections
 */
function banners(sections) {
  const [office] = officeTabsOf(sections);
  const own = sections.filter((section) => !section.isOffice && (section.hasBanner?.() ?? true));
  return [...own, ...(office ? [{ ...office, label: "Office", icon: /** @type {const} */ ("hall") }] : [])].map(banner);
}

/** @param {Section} section */
function banner({ path, label, icon: picture, isOffice, badge }) {
  const attributes = { href: `#/${path}`, "data-office": isOffice };
  return picture && h("a", attributes, h("span", "cloth", icon(picture), label), badge?.());
}

/** @param {Section[]} sections */
function officeTabsOf(sections) {
  return sections.filter((section) => section.isOffice && section.icon);
}

function address() {
  const [, path = "", id, tab = ""] = (location.hash.split("?")[0] ?? "").split("/");
  return { path, id, tab };
}

/** @param {Section[]} sections */
function sectionInAddress(sections) {
  const { path, id } = address();
  return sections.find((section) => section.path === path && (section.screen || id));
}

/**
 * @param {Section[]} sections
 * @param {HTMLElement} main
 * @param {HTMLElement} nav
 */
function showScreen(sections, main, nav) {
  const { path, id, tab } = address();
  const section = sectionInAddress(sections);
  const screen = id ? /^\d+$/.test(id) && section?.detail?.(Number(id), tab) : section?.screen?.();
  const officeTabs = officeTabsOf(sections).map((other) => ({ ...other, isCurrent: other === section }));
  setChildren(main, section?.isOffice && tabs("Office", "#/", officeTabs), screen || missing("room"));
  document.title = `${section?.label ?? "Not found"} · Guildhall`;

  for (const anchor of nav.querySelectorAll("a")) {
    const isCurrent = "office" in anchor.dataset ? section?.isOffice : anchor.hash === `#/${path}`;
    anchor.ariaCurrent = isCurrent ? "page" : null;
  }
}

/**
 * @param {number | null} hunterId
 * @param {HTMLElement | false} switcher
 */
function beam(hunterId, switcher) {
  const guild = live({ quiet: true, follows: /^guild\./, load: () => api.get("/guild"), render: ({ name }) => name });
  return [
    h(
      "div",
      "guild-name",
      h("img", { src: "/app/assets/images/crest.svg", alt: "", width: 44, height: 44 }),
      guild.element,
    ),
    hunterId === null ? h("p", "user", icon("crown"), "Guild Master") : hunterBadge(hunterId),
    h("div", "beam-tools", switcher, themeButton(), button("Sign out", leave, { tone: "bare", icon: "door" })),
  ];
}

/** @param {number} id */
function hunterBadge(id) {
  const badge = live({
    quiet: true,
    follows: AFFECTS_MONEY,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => [seal(hunter.rank, "small"), h("span", "user-name", hunter.name), coins(hunter.money_coppers)],
  });
  badge.element.classList.add("user");
  return badge.element;
}

function leave() {
  history.replaceState(null, "", "#/");
  signOut();
}
