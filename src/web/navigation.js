// The navigation tabs, and the screen that the address names.

import { h, setChildren } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { tabs } from "./ui/layout.js";
import { notFound } from "./ui/not-found.js";
import { failedToDownload, loading } from "./ui/states.js";

/** @import { Section } from "./routes.js" */

/** @param {Section} section */
const isListed = (section) => Boolean(section.screen) && (section.isListed?.() ?? true);

/**
 * A shared tab leads to the first of its sections.
 * @param {Section[]} sections
 */
export function navTabs(sections) {
  const listed = sections.filter(isListed);
  const firsts = listed.filter((section) => !section.tab || section === listed.find(({ tab }) => tab === section.tab));
  return firsts.map((section) => {
    const { label, icon: picture } = section.tab ?? section;
    const attributes = { href: `#/${section.path}`, "data-tab": label };
    return picture && h("a", attributes, h("span", "nav-label", icon(picture), label), section.tab?.badge?.());
  });
}

function address() {
  const [, path = "", id, tab = ""] = (location.hash.split("?")[0] ?? "").split("/");
  return { path, id, tab };
}

/** @param {Section[]} sections */
export function sectionInAddress(sections) {
  const { path, id } = address();
  return sections.find((section) => section.path === path && (section.screen || id));
}

/**
 * @param {Section[]} sections
 * @param {HTMLElement} main
 * @param {HTMLElement} nav
 */
export function showScreen(sections, main, nav) {
  const { id, tab } = address();
  const section = sectionInAddress(sections);
  const screen = id ? /^\d+$/.test(id) && section?.detail?.(Number(id), tab) : section?.screen?.();
  const secondRow = section && sectionTabs(section, sections);
  if (screen instanceof Promise) {
    const placeholder = loading();
    setChildren(main, secondRow, placeholder);
    screen.then(
      () => main.contains(placeholder) && showScreen(sections, main, nav),
      () => placeholder.replaceWith(failedToDownload()),
    );
  } else {
    setChildren(main, secondRow, screen || notFound("room"));
  }
  document.title = `${section?.label ?? "Not found"} · Guildhall`;

  for (const anchor of nav.querySelectorAll("a")) {
    anchor.ariaCurrent = anchor.dataset.tab === (section?.tab ?? section)?.label ? "page" : null;
  }
}

/**
 * The sections that share this one's tab, if there is a choice.
 * @param {Section} current
 * @param {Section[]} sections
 */
function sectionTabs(current, sections) {
  if (!current.tab) return null;
  const siblings = sections.filter((section) => section.tab === current.tab && isListed(section));
  const items = siblings.map((section) => ({ ...section, isCurrent: section === current }));
  return items.length > 1 && tabs(current.tab.label, "#/", items);
}
