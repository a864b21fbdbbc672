import { api } from "../../core/api/client.js";
import { renownWord } from "../../core/format/terms.js";
import { isolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { description } from "../../ui/description.js";
import { filterBar, noMatches, searchFilter } from "../../ui/filters.js";
import { askToDelete } from "../../ui/form/delete-dialog.js";
import { icon } from "../../ui/icons.js";
import { pageHead, panel, rows, tag } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { giveAwards } from "./award-dialog.js";
import { awardsPanel } from "./awards-panel.js";
import { countersPanel } from "./counters.js";
import { addItem, editItem } from "./item-dialogs.js";
import { stockShopItem } from "./shop-dialogs.js";

/** @import { Item } from "../../core/api/types.js" */

export function rewardsScreen() {
  const q = searchFilter("Search by name", "");
  const list = paged({
    follows: /^item\./,
    load: (cursor) => api.get("/items", { query: { q: q.read().trim(), cursor, limit: 20 } }),
    empty: () =>
      q.read().trim()
        ? noMatches()
        : empty("bag", "No items yet", "Rope, rations, a scroll: anything that a hunter can own several of."),
    render: (items) => rows(items, itemRow),
  });
  return [
    pageHead(
      "Rewards",
      `Hand out money, ${renownWord()} and items, or take a mistake back.`,
      button("Award hunters", giveAwards, { tone: "primary", icon: "spark" }),
    ),
    panel("Items", [filterBar({ q }, list.reload), list.element], button("Add an item", addItem, { icon: "plus" })),
    awardsPanel(),
    countersPanel(),
  ];
}

/** @param {Item} item */
function itemRow(item) {
  const { id, name, tradable } = item;
  return {
    key: id,
    lead: icon("bag"),
    title: [isolated(name), " ", item.currency && [tag("Currency"), " "], !tradable && tag("Not tradable")],
    detail: description(name, item, "quote"),
    end: [
      button("Sell", () => stockShopItem(id), { about: name }),
      button("Edit", () => editItem(id), { about: name }),
      button("Delete", () => askToDelete("items", id), { tone: "bare", icon: "trash", about: name }),
    ],
  };
}
