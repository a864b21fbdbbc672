import { button } from "./buttons.js";
import { h, uniqueId } from "./dom.js";

/**
 * @param {string} label
 * @param {string} text
 */
export function copyable(label, text) {
  const id = uniqueId();
  async function copy() {
    const input = /** @type {HTMLInputElement} */ (document.getElementById(id));
    input.select();
    // The clipboard API is missing over plain HTTP.
    const copied = navigator.clipboard
      ? await navigator.clipboard.writeText(text).then(
          () => true,
          () => false,
        )
      : document.execCommand("copy");
    input
      .closest(".field")
      ?.querySelector(".hint")
      ?.replaceChildren(copied ? "Copied." : "Selected; copy it with the keyboard.");
  }
  return h(
    "div",
    "field",
    h("label", { for: id }, label),
    h("div", "copyable", h("input", { id, readonly: true, value: text }), button("Copy", copy, { about: label })),
    h("p", { class: "hint", role: "status" }),
  );
}
