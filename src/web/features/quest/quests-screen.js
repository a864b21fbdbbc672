import { api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { filterBar, noMatches, selectFilter } from "../../ui/filters.js";
import { askToDelete } from "../../ui/form/delete-dialog.js";
import { buttonRow, pageHead } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { board, cardList, CARDS_PER_PAGE, questCard, remark } from "./card.js";
import { questFilters } from "./filters.js";
import { editQuest, postQuest } from "./form/quest-form.js";
import { releaseButton } from "./lifecycle.js";
import { reviewButtons } from "./review.js";
import { progressButton } from "./officer-buttons.js";
import { AFFECTS_QUESTS, isHeld, mayDelete, STATE_NAMES } from "./quest.js";
import { hasSessions, listsSessions } from "./session/sessions.js";

/** @import { Quest } from "../../core/api/types.js" */

export function questsScreen() {
  const filters = questFilters();
  const states = /** @type {[Quest["state"], string][]} */ (Object.entries(STATE_NAMES));
  const state = selectFilter("state", "State", [
    ...states.filter(([name]) => name !== "cancelled" || hasSessions()),
    ["any", "Any state"],
  ]);
  const list = paged({
    follows: AFFECTS_QUESTS,
    load: (cursor) =>
      api.get("/quests", {
        query: { ...filters.query(), state: state.read(), order: "desc", cursor, limit: CARDS_PER_PAGE },
      }),
    empty: () =>
      filters.isNarrowed() || state.read() !== "available"
        ? noMatches()
        : empty("board", "The board is bare", "Post a quest, or import a spreadsheet of them."),
    render: (quests) =>
      cardList(quests.map((quest) => questCard(quest, { href: `#/quests/${quest.id}`, footer: footerOf(quest) }))),
  });
  return [
    pageHead(
      "Quests",
      "Pin up work, and follow it until it is paid.",
      !listsSessions() && h("a", { class: "button plain", href: "#/sessions" }, "Sessions"),
      may("quests") && button("Post a quest", postQuest, { tone: "primary", icon: "plus" }),
    ),
    filterBar({ ...filters.fields, state }, list.reload),
    board("Notices", list),
  ];
}

/** @param {Quest} quest */
function footerOf(quest) {
  const about = quest.title;
  if (quest.state === "submitted") return [remark("Result", quest.result), buttonRow(reviewButtons(quest))];
  return buttonRow(
    progressButton(quest, about),
    may("quests") && button("Edit", () => editQuest(quest.id), { icon: "quill", about }),
    isHeld(quest)
      ? releaseButton(quest, about)
      : mayDelete(quest) &&
          button("Delete", () => askToDelete("quests", quest.id), { tone: "bare", icon: "trash", about }),
  );
}
