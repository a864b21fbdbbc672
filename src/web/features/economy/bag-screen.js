import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { pageHead } from "../../ui/layout.js";
import { bagPanels } from "./bag.js";
import { giveGift, proposeTrade, spend } from "./transfer-dialogs.js";

/** @param {number} id */
export function bagScreen(id) {
  return [
    pageHead(
      "Your bag",
      "What you carry, and where it came from.",
      button("Spend or use", () => spend(id), { icon: "purse" }),
      rulebook().gifts && [
        button("Give", () => giveGift(id), { icon: "bag" }),
        button("Propose a trade", () => proposeTrade(id), { icon: "scales" }),
      ],
    ),
    bagPanels(id),
  ];
}
