import { api } from "../api/client.js";
import { may } from "../api/rights.js";
import { askToDelete } from "../dialogs/deletion.js";
import { editQuest, postQuest } from "../dialogs/quest.js";
import { progressButton } from "../dialogs/progress.js";
import { releaseButton, reviewButtons } from "../dialogs/quest-actions.js";
import { isHeld, STATE_NAMES } from "../game/quests.js";
import { hasSessions } from "../game/sessions.js";
import { board, notice, noticeList, NOTICES_PER_PAGE, remark } from "../parts/notice.js";
import { noMatches, questFilters } from "../parts/quest-filters.js";
import { button } from "../ui/buttons.js";
import { filterBar, selectFilter } from "../ui/filters.js";
import { h } from "../ui/dom.js";
import { buttonRow, pageHead } from "../ui/layout.js";
import { paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";

/** @import { Quest } from "../api/types.js" */

export function questsScreen() {
  const filters = questFilters();
  const states = /** @type {[Quest["state"], string][]} */ (Object.entries(STATE_NAMES));
  const state = selectFilter("state", "State", [...states, ["any", "Any state"]]);
  const list = paged({
    follows: /^(quest|party|hunter)\./,
    load: (cursor) =>
      api.get("/quests", {
        query: { ...filters.query(), state: state.read(), order: "desc", cursor, limit: NOTICES_PER_PAGE },
      }),
    empty: () =>
      filters.isNarrowed() || state.read() !== "available"
        ? noMatches()
        : empty("board", "The board is bare", "Post a quest, or import a spreadsheet of them."),
    render: (quests) =>
      noticeList(quests.map((quest) => notice(quest, { href: `#/quests/${quest.id}`, footer: footerOf(quest) }))),
  });
  return [
    pageHead(
      "Quests",
      "Pin up work, and follow it until it is paid.",
      !hasSessions() && h("a", { class: "button plain", href: "#/sessions" }, "Sessions"),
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
      : may("quests") &&
          button("Delete", () => askToDelete("quests", quest.id), { tone: "bare", icon: "trash", about }),
  );
}
