import { h } from "../../ui/dom.js";

/** @import { Child } from "../../ui/dom.js" */

export const USERNAME_INPUT = { autocomplete: "username", autocapitalize: "none", spellcheck: "false" };

/**
 * The layout of the sign-in, invitation and set-up pages.
 * @param {...Child} content
 */
export function signInLayout(...content) {
  return h(
    "main",
    "sign-in",
    h("img", { class: "sign-in-art", src: "/app/assets/images/hall.svg", alt: "", width: 800, height: 520 }),
    h(
      "div",
      "panel sign-in-card",
      h("img", { src: "/app/assets/images/crest.svg", alt: "", width: 72, height: 72 }),
      ...content,
    ),
  );
}
