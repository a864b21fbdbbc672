import { api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { askToDelete } from "../../ui/form/delete-dialog.js";
import { buttonRow, link, pageHead } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { empty } from "../../ui/states.js";
import { AFFECTS_QUESTS } from "../quest/quest.js";
import { suggestParty } from "../quest/suggestion-dialog.js";
import { partyCard } from "./party-card.js";
import { editParty, formParty } from "./party-dialogs.js";

/** @import { Page, Party, Quest } from "../../core/api/types.js" */

const QUESTS_SHOWN = 3;

export function partiesScreen() {
  const list = paged({
    follows: AFFECTS_QUESTS,
    async load(cursor) {
      const page = await api.get("/parties", { query: { cursor, limit: 12 } });
      const withQuests = async (/** @type {Party} */ party) => ({
        party,
        held: await api.get("/parties/{id}/quests", { path: { id: party.id }, query: { limit: QUESTS_SHOWN } }),
      });
      return { ...page, items: await Promise.all(page.items.map(withQuests)) };
    },
    empty: () =>
      h(
        "div",
        "panel",
        empty("party", "No parties yet", "Together, hunters can take quests that none could take alone."),
      ),
    render: (items) => h("ul", "cards", items.map(card)),
  });
  return [
    pageHead(
      "Parties",
      "Hunters who go out together and share the reward.",
      button("Suggest a party", suggestParty, { icon: "spark" }),
      may("roster") && button("Form a party", formParty, { tone: "primary", icon: "plus" }),
    ),
    h("h2", "sr-only", "All parties"),
    list.element,
  ];
}

/** @param {{ party: Party, held: Page<Quest> }} item */
function card({ party, held }) {
  const questLine = (/** @type {Quest} */ quest) =>
    h("p", "eligible", rankSeal(quest.rank, "small"), link(`#/quests/${quest.id}`, quest.title));
  return h(
    "li",
    { class: "panel", "data-key": party.id },
    partyCard(party, true),
    held.items.length > 0 &&
      h("div", "remark", h("strong", {}, "Out on"), held.items.map(questLine), held.next_cursor && "and more"),
    may("roster") &&
      buttonRow(
        button("Edit", () => editParty(party.id), { icon: "quill", about: party.name }),
        button("Delete", () => askToDelete("parties", party.id), { tone: "bare", icon: "trash", about: party.name }),
      ),
  );
}
