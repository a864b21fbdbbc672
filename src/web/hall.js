// The frame around every screen: the beam, the banners, and the routing between screens.

import { api } from "./api/client.js";
import { signOut } from "./api/session.js";
import { followEvents } from "./api/stream.js";
import { icon } from "./art/icons.js";
import { seal } from "./art/seal.js";
import { followRulebook } from "./game/rulebook.js";
import { coins } from "./parts/coins.js";
import { missing } from "./parts/missing.js";
import { tellNews } from "./parts/news.js";
import { AFFECTS_MONEY } from "./parts/profile.js";
import { hunterSections, MASTER_SECTIONS } from "./routes.js";
import { button } from "./ui/buttons.js";
import { closeDialogs } from "./ui/dialog.js";
import { h, setChildren } from "./ui/dom.js";
import { live } from "./ui/live.js";
import { followAddress, redrawInPlace } from "./ui/places.js";
import { themeButton } from "./ui/theme.js";

/** @import { Section } from "./routes.js" */

/**
 * @param {number | null} hunterId Null for the Guild Master.
 * @param {AbortSignal} signal Aborts when this user leaves.
 */
export function hall(hunterId, signal) {
  const sections = hunterId === null ? MASTER_SECTIONS : hunterSections(hunterId);
  const main = h("main", { class: "page", tabindex: -1 });
  const nav = h("nav", { class: "banners", "aria-label": "Main" });
  const top = h("div", "beam");
  const outage = h("p", { class: "outage", role: "status" });

  const inPlay = () => sections.filter((section) => section.isInPlay?.() ?? true);
  function drawFrame() {
    setChildren(top, beam(hunterId));
    setChildren(nav, inPlay().map(banner));
  }

  drawFrame();
  followRulebook(() => {
    drawFrame();
    redrawInPlace(() => showScreen(inPlay(), main, nav));
  }, signal);
  followAddress((isFirst) => {
    closeDialogs();
    showScreen(inPlay(), main, nav);
    if (!isFirst) main.focus({ preventScroll: true });
  }, signal);
  if (hunterId !== null) tellNews(hunterId, signal);
  followEvents(signal, (connected) => setChildren(outage, !connected && "Out of touch with the guild. Reconnecting…"));

  const skip = h("button", { type: "button", class: "button skip", onclick: () => main.focus() }, "Skip to content");
  return [h("header", {}, skip, top, outage, nav), main];
}

/** @param {Section} section */
function banner({ path, label, icon: picture }) {
  return picture && h("a", { href: `#/${path}` }, h("span", "cloth", icon(picture), label));
}

/**
 * @param {Section[]} sections
 * @param {HTMLElement} main
 * @param {HTMLElement} nav
 */
function showScreen(sections, main, nav) {
  const [, path = "", id, tab = ""] = (location.hash.split("?")[0] ?? "").split("/");
  const section = sections.find((candidate) => candidate.path === path);
  const screen = id ? /^\d+$/.test(id) && section?.detail?.(Number(id), tab) : section?.screen();
  setChildren(main, screen || missing("room"));
  document.title = `${section?.label ?? "Not found"} · Guildhall`;

  for (const anchor of nav.querySelectorAll("a")) anchor.ariaCurrent = anchor.hash === `#/${path}` ? "page" : null;
}

/** @param {number | null} hunterId */
function beam(hunterId) {
  const guild = live({ quiet: true, follows: /^guild\./, load: () => api.get("/guild"), render: ({ name }) => name });
  return [
    h("div", "guild-name", h("img", { src: "/app/art/crest.svg", alt: "", width: 44, height: 44 }), guild.element),
    hunterId === null ? h("p", "user", icon("crown"), "Guild Master") : hunterBadge(hunterId),
    h("div", "beam-tools", themeButton(), button("Sign out", leave, { tone: "bare", icon: "door" })),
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
