// The quest board as a visitor sees it, if the guild shows it.

import { nullOn } from "../../core/api/problem.js";
import { visitor } from "../../core/api/visitor.js";
import { guildSlug } from "../../core/auth/sign-in.js";
import { isolated } from "../../core/format/text.js";
import { setRulebook } from "../../core/rulebook.js";
import { h } from "../../ui/dom.js";
import { pageHead } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { themeButton } from "../../ui/theme.js";
import { board, cardList, CARDS_PER_PAGE, questCard } from "./card.js";

/** @import { PublicBoard } from "../../core/api/types.js" */

export const PUBLIC_BOARD = "#/visit";

/**
 * Null unless the address names a guild that shows its board.
 * @param {string} [cursor]
 * @returns {Promise<PublicBoard | null>}
 */
export async function loadPublicBoard(cursor) {
  if (!guildSlug) return null;
  const call = { path: { slug: guildSlug }, query: { limit: CARDS_PER_PAGE, cursor } };
  return visitor.get("/guilds/{slug}/board", call).catch(nullOn("not_found"));
}

/** @param {AbortSignal} signal Aborts when the visitor leaves. */
export function publicBoardScreen(signal) {
  document.title = "Quest board · Guildhall";
  const name = h("div", "live", "Guildhall");
  const list = paged({
    remembered: false,
    async load(cursor) {
      const page = await loadPublicBoard(cursor);
      if (!page) return { items: [], next_cursor: null, isShown: false };
      setRulebook(page.rulebook, signal);
      name.textContent = isolated(page.guild.name);
      return { items: page.items, next_cursor: page.next_cursor, isShown: true };
    },
    empty: ({ isShown }) =>
      isShown
        ? empty("board", "The board is bare", "Look in again soon.")
        : empty("lock", "There is no public board here", "The link is wrong, or the guild keeps its board indoors."),
    render: (quests) => cardList(quests.map((quest) => questCard(quest))),
  });
  const crest = h("img", { src: "/app/assets/images/crest.svg", alt: "", width: 44, height: 44 });
  return [
    h("header", "header-bar", h("div", "guild-name", crest, name), h("div", "header-tools", themeButton())),
    h(
      "main",
      "page public-board",
      pageHead(
        "The quest board",
        "Members take these on. To become one, ask the guild for an invitation.",
        h("a", { class: "button primary", href: "#/" }, "Go to the door"),
      ),
      board("Open quests", list),
    ),
  ];
}
