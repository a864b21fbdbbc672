import { api } from "../../core/api/client.js";
import { needsText } from "../../core/format/terms.js";
import { count, isolated, quoted } from "../../core/format/text.js";
import { suitsParties } from "../../core/ranks.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { openDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { columns, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { picker } from "../../ui/picker.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { AFFECTS_QUESTS } from "./quest.js";
import { loadSuggestions, suggestionList } from "./suggestions.js";

/** @import { Quest } from "../../core/api/types.js" */

export function suggestParty() {
  openDialog("Suggest a party", questAndSuggestions, { wide: true });
}

/** @param {() => void} close */
function questAndSuggestions(close) {
  const answer = h(
    "div",
    { tabindex: -1 },
    empty("spark", "Choose a quest", "You will see the parties that could take it, and the smallest new ones."),
  );

  /** @param {Quest} quest */
  function suggestFor(quest) {
    const list = live({
      follows: AFFECTS_QUESTS,
      load: () => loadSuggestions(quest.id),
      render: (suggestions) => suggestionList(quest, suggestions, close),
    });
    setChildren(answer, h("h3", {}, `For ${quoted(quest.title)}`), list.element);
    answer.focus();
    answer.scrollIntoView();
  }

  const quests = picker({
    label: "Find a quest",
    follows: /^quest\./,
    load: (query) => api.get("/quests", { query: { ...query, order: "desc" } }),
    describe: (quest) => ({
      key: quest.id,
      lead: rankSeal(quest.rank, "small"),
      title: quest.title,
      detail: [
        `${isolated(quest.objective.name)} · `,
        needsText(quest) && `${needsText(quest)} · `,
        `at most ${count(quest.max_hunters, "hunter")} · `,
        coins(quest.reward_coppers),
        " · posted ",
        ago(quest.created_at),
      ],
      end:
        suitsParties(quest) && !quest.seats
          ? button("Choose", () => suggestFor(quest), { about: quest.title })
          : tag(quest.seats ? "By sign-up" : "Solo only"),
    }),
  });
  return columns(quests.element, answer);
}
