import { api } from "../../core/api/client.js";
import { capitalised, isolated, quoted } from "../../core/format/text.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { choiceField, fieldRow, numberField, textField } from "../../ui/form/fields.js";
import { icon } from "../../ui/icons.js";
import { SLOTS } from "./gear.js";

/** @import { Piece } from "../../core/api/types.js" */

/**
 * @param {string} prefix What comes before these fields' names in the request.
 * @param {Pick<Piece, "slot" | "name" | "defense">} [saved]
 */
export function pieceFields(prefix, saved) {
  const slot = choiceField({
    name: `${prefix}slot`,
    label: "Slot",
    value: saved?.slot,
    options: SLOTS.map((value) => [value, [icon(value), capitalised(value)]]),
  });
  const name = textField({ name: `${prefix}name`, label: "Name", required: true, value: saved?.name });
  const defense = numberField({ name: `${prefix}defense`, label: "Defense", required: true, value: saved?.defense });
  return {
    element: h("div", "form", slot.element, fieldRow(name, defense)),
    read: () => ({ slot: slot.read(), name: name.read(), defense: defense.read() }),
  };
}

/** @param {number} id The hunter. */
export function grantGear(id) {
  const piece = pieceFields("");
  formDialog("Grant gear", {
    content: [piece.element, h("p", "hint", "Stamina and speed are settled when the piece is made.")],
    submitLabel: "Grant gear",
    submit: async () =>
      `${isolated((await api.post("/hunters/{id}/gear", { path: { id }, body: piece.read() })).name)} is granted.`,
  });
}

/**
 * @param {number} id The hunter.
 * @param {Piece} piece
 */
export function discardGear(id, piece) {
  confirmDialog(`Discard ${quoted(piece.name)}?`, "The piece is gone for good, and nothing is paid for it.", {
    submitLabel: "Discard",
    submit: () => api.delete("/hunters/{id}/gear/{gear_id}", { path: { id, gear_id: piece.id } }),
  });
}
