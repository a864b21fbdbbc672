import { button } from "./buttons.js";
import { copyable } from "./copyable.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { callout } from "./states.js";

/**
 * Opens once the form that made the secret has closed, so that focus goes back to the page afterwards.
 * @param {string} title
 * @param {{ label: string, secret: string, warning: string }} content
 */
export function showSecret(title, { label, secret, warning }) {
  setTimeout(() =>
    openDialog(title, (close) =>
      h(
        "div",
        "form",
        callout("warning", `Copy it now: it is never shown again. ${warning}`),
        copyable(label, secret),
        h("div", "form-actions", button("Done", close, { tone: "primary" })),
      ),
    ),
  );
}
