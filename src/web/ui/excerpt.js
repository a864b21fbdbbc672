import { excerptOf } from "../core/format/text.js";
import { button } from "./buttons.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";

/**
 * A user's long text, truncated, with a button that shows all of it.
 * @param {string} title Of the dialog that shows it whole.
 * @param {string} text
 * @param {string} [look]
 */
export function excerpt(title, text, look = "") {
  const start = excerptOf(text);
  const readAll = () => openDialog(title, () => h("p", { class: "prose", dir: "auto" }, text));
  return h(
    "div",
    `excerpt ${look}`,
    h("p", { class: "prose", dir: "auto" }, start),
    start !== text && button("Read on", readAll, { about: title }),
  );
}
