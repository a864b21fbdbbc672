import { optionsOf } from "../../core/format/text.js";
import { savedFilter, selectFilter } from "../../ui/filters.js";
import { textField } from "../../ui/form/fields.js";
import { hunterFilter } from "../people/hunter-filter.js";

/** @import { Transfer } from "../../core/api/types.js" */

/** @type {Transfer["kind"][]} */
const KINDS = [
  "reward",
  "remainder",
  "purchase",
  "sale",
  "award",
  "gift",
  "trade",
  "spending",
  "adjustment",
  "forfeit",
  "correction",
];

export function ledgerFilters() {
  const fields = {
    hunter: hunterFilter("Whose transfers?"),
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
