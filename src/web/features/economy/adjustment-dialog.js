import { api } from "../../core/api/client.js";
import { moneyText } from "../../core/format/money.js";
import { formDialog } from "../../ui/dialog.js";
import { choiceField, moneyField, textField } from "../../ui/form/fields.js";

/** @param {number} [hunterId] Without one, the treasury is adjusted. */
export function adjustMoney(hunterId) {
  const direction = choiceField({
    name: "direction",
    label: "Change",
    options: [
      ["add", "Add money"],
      ["remove", "Take money"],
    ],
  });
  const amount = moneyField({
    name: "amount_coppers",
    label: "Amount",
    codes: ["insufficient_funds", "balance_limit"],
  });
  const reason = textField({
    name: "reason",
    label: "Reason",
    required: true,
    hint: "Written in the ledger for good.",
  });
  formDialog(hunterId ? "Adjust purse" : "Adjust treasury", {
    content: [direction.element, amount.element, reason.element],
    submitLabel: "Write in ledger",
    async submit() {
      const coppers = amount.read() ?? 0;
      const isCredit = direction.read() === "add";
      const body = { amount_coppers: isCredit ? coppers : -coppers, reason: reason.read() };
      if (hunterId) await api.post("/hunters/{id}/adjustments", { path: { id: hunterId }, body });
      else await api.post("/guild/adjustments", { body });
      return `${moneyText(coppers)} ${isCredit ? "added" : "taken"}.`;
    },
  });
}
