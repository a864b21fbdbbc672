import { h } from "./dom.js";
import { returnTo } from "./history-state.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */

/** @typedef {{ key: string | number, lead?: Child, title: Child, detail?: Child, end?: Child }} Row */

/**
 * @param {string} title
 * @param {Child} lead
 * @param {...Child} actions
 */
export function pageHead(title, lead, ...actions) {
  return h("div", "page-head", h("div", {}, h("h1", {}, title), h("p", "lead", lead)), buttonRow(...actions));
}

/**
 * @param {string} title
 * @param {Child} content
 * @param {...Child} actions
 */
export function panel(title, content, ...actions) {
  return h(
    "section",
    { class: "panel", "aria-label": title },
    h("div", "panel-head", h("h2", {}, title), buttonRow(...actions)),
    content,
  );
}

/**
 * A panel that is hidden while its list has no rows.
 * @param {string} title
 * @param {Child} list
 * @param {...Child} actions
 */
export function panelIfFilled(title, list, ...actions) {
  const element = panel(title, list, ...actions);
  element.classList.add("only-if-filled");
  return element;
}

/** @param {...Child} buttons */
export function buttonRow(...buttons) {
  return h("div", "buttons", ...buttons);
}

/**
 * Two columns on a desktop, one on a phone.
 * @param {Child} first
 * @param {Child} second
 * @param {"even" | "wide-first" | "wide-second"} [balance]
 */
export function columns(first, second, balance = "even") {
  return h("div", `columns ${balance}`, h("div", "stack", first), h("div", "stack", second));
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T, index: number) => Row} describe
 */
export function rows(items, describe) {
  const row = (/** @type {Row} */ { key, lead, title, detail, end }) =>
    h(
      "li",
      { class: "row", "data-key": key },
      lead && h("div", "row-lead", lead),
      h(
        "div",
        "row-body",
        h("div", "row-text", h("div", "row-title", title), detail && h("div", "row-detail", detail)),
        end && h("div", "row-end", end),
      ),
    );
  return h("ul", "rows", items.map(describe).map(row));
}

/**
 * Names and values; those without a value are left out.
 * @param {[string, Child][]} pairs
 * @param {"facts" | "figures"} [look]
 */
export function facts(pairs, look = "facts") {
  const given = pairs.filter(([, value]) => value || value === 0);
  return h(
    "dl",
    look,
    given.map(([name, value]) => h("div", { "data-key": name }, h("dt", {}, name), h("dd", {}, value))),
  );
}

/**
 * @param {string} href
 * @param {Child} text
 */
export function link(href, text) {
  return h("a", { href }, text);
}

/**
 * To an address that a user gave. The title shows where it really leads, whatever its text says.
 * @param {string} href
 * @param {Child} text
 */
export function outsideLink(href, text) {
  return h("a", { href, title: href, target: "_blank", rel: "noreferrer nofollow" }, text);
}

/**
 * @param {string} name
 * @param {string} base What each path is added to.
 * @param {{ path: string, label: string, isCurrent: boolean }[]} items
 */
export function tabs(name, base, items) {
  return h(
    "nav",
    { class: "tabs", "aria-label": name },
    items.map(({ path, label, isCurrent }) =>
      h("a", { href: base + path, "aria-current": isCurrent && "page" }, label),
    ),
  );
}

/**
 * Leads to a list with the filters and the page that it was left with.
 * @param {string} href
 * @param {string} text
 */
export function backLink(href, text) {
  const anchor = h("a", { href, class: "back" }, icon("back"), text);
  anchor.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    returnTo(href);
  });
  return anchor;
}

/**
 * @param {string} text
 * @param {string} [tone]
 */
export function tag(text, tone = "") {
  return h("span", `tag ${tone}`, text);
}
