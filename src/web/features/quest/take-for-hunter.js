import { isolated, quoted } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { openDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { hunterPicker } from "../people/hunter-picker.js";
import { eligibilityOf } from "./eligibility.js";
import { take, takeButtons } from "./take.js";

/** @import { Hunter, Quest } from "../../core/api/types.js" */

/** @param {Quest} quest */
export function takeForHunter(quest) {
  openDialog(`Take ${quoted(quest.title)} for a hunter`, (close) => {
    const choices = h("div", { class: "take-options", tabindex: -1, hidden: true });
    const choose = async (/** @type {Hunter} */ hunter) => {
      const eligibility = await eligibilityOf(quest, hunter.id);
      setChildren(
        choices,
        h("h3", {}, `${isolated(hunter.name)} (${isolated(hunter.username)})`),
        takeButtons(quest, eligibility, (mode) => take(quest, mode, hunter.id).then(close)),
      );
      choices.hidden = false;
      choices.focus();
    };
    const picker = hunterPicker({ action: (hunter) => button("Choose", () => choose(hunter), { about: hunter.name }) });
    return [picker.element, choices];
  });
}
