// What bots and officers have reported, by key. The panels are hidden in a guild that counts nothing.

import { api } from "../../core/api/client.js";
import { isolated, numberText, quoted } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { typedNameDialog } from "../../ui/form/delete-dialog.js";
import { dateTimeField, numberField, selectField } from "../../ui/form/fields.js";
import { panelIfFilled, rows } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";

const ROWS_PER_PAGE = 10;

export const AFFECTS_COUNTERS = /^(counter\.|quest\.(created|updated|completed|amended))/;

/**
 * @param {number} id The hunter.
 * @param {boolean} [mayCorrect]
 */
export function totalsPanel(id, mayCorrect = false) {
  const list = paged({
    follows: AFFECTS_COUNTERS,
    load: (cursor) => api.get("/hunters/{id}/counters", { path: { id }, query: { cursor, limit: ROWS_PER_PAGE } }),
    empty: () => null,
    render: (totals) =>
      rows(totals, ({ key, total }) => ({
        key,
        title: isolated(key),
        end: [
          h("strong", { "data-polled": true }, numberText(total)),
          mayCorrect && button("Correct", () => correctTotal(id, key), { about: key }),
        ],
      })),
  });
  return panelIfFilled("Counters", list.element);
}

/**
 * @param {number} id The hunter.
 * @param {string} key
 */
function correctTotal(id, key) {
  const direction = selectField({
    name: "direction",
    label: "What was wrong",
    options: [
      ["less", "Too many were counted"],
      ["more", "Too few were counted"],
    ],
  });
  const amount = numberField({ name: "amount", label: "By how many", value: 1, required: true });
  const time = dateTimeField({ name: "as_of", label: "When", value: new Date().toJSON(), required: true });
  formDialog(`Correct ${quoted(key)}`, {
    content: [
      h("p", {}, "This changes the totals of that day. What a quest has paid stays paid."),
      direction.element,
      amount.element,
      time.element,
    ],
    submitLabel: "Correct",
    async submit() {
      const change = direction.read() === "less" ? -amount.read() : amount.read();
      await api.post("/progress", { body: { hunter_ids: [id], key, amount: change, as_of: time.read() } });
      return `${quoted(key)} is corrected.`;
    },
  });
}

export function countersPanel() {
  const list = paged({
    follows: AFFECTS_COUNTERS,
    load: (cursor) => api.get("/counters", { query: { cursor, limit: ROWS_PER_PAGE } }),
    empty: () => null,
    render: (counters) =>
      rows(counters, ({ id, key }) => ({
        key: id,
        title: isolated(key),
        end: button("Delete", () => deleteCounter(id, key), { tone: "bare", icon: "trash", about: key }),
      })),
  });
  return panelIfFilled("Counters", list.element);
}

/**
 * @param {number} id
 * @param {string} key
 */
function deleteCounter(id, key) {
  typedNameDialog(`Delete ${quoted(key)}?`, ["Every hunter’s total is gone for good. What was paid stays paid."], key, {
    submitLabel: "Delete",
    async submit() {
      await api.delete("/counters/{id}", { path: { id }, isSlow: true });
      return `${quoted(key)} is deleted.`;
    },
  });
}
