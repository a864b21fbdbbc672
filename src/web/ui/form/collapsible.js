import { h, setChildren } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * Fields that are folded to one line, which says what they hold.
 * @param {() => [title: string, detail: Child]} summarise
 * @param {Child} content
 * @param {boolean} [open]
 */
export function collapsible(summarise, content, open = false) {
  const summary = h("summary", {});
  function retitle() {
    const [title, detail] = summarise();
    setChildren(summary, h("strong", {}, title), " ", h("span", "soft", detail));
  }
  retitle();
  return h("details", { class: "collapsible", open, oninput: retitle }, summary, h("div", "form", content));
}
