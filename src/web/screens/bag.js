import { giveGift, proposeTrade, spend } from "../dialogs/dealing.js";
import { rulebook } from "../game/rulebook.js";
import { bagSheet } from "../parts/bag.js";
import { button } from "../ui/buttons.js";
import { pageHead } from "../ui/layout.js";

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
    bagSheet(id),
  ];
}
