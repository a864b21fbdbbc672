import { api } from "../../core/api/client.js";
import { optionsOf } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { savedFilter, selectFilter } from "../../ui/filters.js";
import { grouped, textField } from "../../ui/form/fields.js";
import { show } from "../../ui/live.js";
import { hunterPicker } from "../people/hunter-picker.js";

/** @import { Transfer } from "../../core/api/types.js" */

/** @type {Transfer["kind"][]} */
const KINDS = ["reward", "remainder", "purchase", "award", "gift", "trade", "spending", "adjustment", "forfeit"];

export function ledgerFilters() {
  const fields = {
    hunter: hunterFilter(),
    kind: selectFilter("kind", "Kind", [["", "Any kind"], ...optionsOf(KINDS)]),
    from: dateFilter("from", "First day"),
    to: dateFilter("to", "Last day"),
  };
  const query = () => ({
    hunter_id: fields.hunter.read() || undefined,
    kind: fields.kind.read() || undefined,
    from: midnight(fields.from.read(), 0),
    until: midnight(fields.to.read(), 1),
  });
  return { fields, query };
}

/**
 * @param {string} name
 * @param {string} label
 */
function dateFilter(name, label) {
  return textField({ name, label, value: savedFilter(name), attributes: { type: "date", max: "9998-12-31" } });
}

/**
 * Midnight in the user's time zone, which the list's times also use.
 * @param {string} date Like 2025-03-01, or blank.
 * @param {number} daysLater
 */
function midnight(date, daysLater) {
  const moment = new Date(`${date}T00:00`);
  moment.setDate(moment.getDate() + daysLater);
  return date ? (moment.toJSON() ?? undefined) : undefined;
}

function hunterFilter() {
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
    openDialog("Whose transfers?", (close) => {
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
