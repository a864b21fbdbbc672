import { h, setChildren } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * A collapsible section of a form, with a one-line summary of its values.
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
