import { api } from "../../core/api/client.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { savedFilter } from "../../ui/filters.js";
import { grouped } from "../../ui/form/fields.js";
import { show } from "../../ui/live.js";
import { hunterPicker } from "./hunter-picker.js";

/**
 * A list's filter that reads as a hunter's id, or as blank for everyone.
 * @param {string} question
 */
export function hunterFilter(question) {
  let id = savedFilter("hunter") ?? "";
  const control = h("div", { class: "buttons", tabindex: -1 });

  /** @param {string} name */
  function draw(name) {
    const clear = id && button("Show everyone", () => choose("", "Everyone"), { tone: "bare", icon: "cross" });
    show(control, [button(name, pick, { icon: "search" }), clear]);
  }
  /**
   * @param {string} chosen
   * @param {string} name
   */
  function choose(chosen, name) {
    id = chosen;
    draw(name);
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  function pick() {
    openDialog(question, (close) => {
      const action = (/** @type {{ id: number, name: string }} */ hunter) =>
        button("Choose", () => (close(), choose(String(hunter.id), hunter.name)), { about: hunter.name });
      return hunterPicker({ action }).element;
    });
  }

  draw(id ? `Hunter ${id}` : "Everyone");
  // A deleted hunter is shown by id.
  if (id)
    api.get("/hunters/{id}", { path: { id } }).then(
      (hunter) => String(hunter.id) === id && draw(hunter.name),
      () => {},
    );
  return { element: grouped({ name: "hunter", label: "Hunter" }, control), read: () => id };
}
