import { api } from "../api/client.js";
import { nullOn } from "../api/problem.js";
import { may, mayRemove, mayReward } from "../api/rights.js";
import { adjustMoney } from "../dialogs/adjustment.js";
import { askToDelete } from "../dialogs/deletion.js";
import { editHunter } from "../dialogs/hunter.js";
import { hasItems } from "../game/items.js";
import { rulebook } from "../game/rulebook.js";
import { powerText, rankTitle } from "../game/terms.js";
import { isolated } from "../game/words.js";
import { bagSheet } from "../parts/bag.js";
import { charactersPanel } from "../parts/characters.js";
import { gearSheet } from "../parts/gear.js";
import { heroSheet } from "../parts/hero.js";
import { hunterQuests } from "../parts/hunter-quests.js";
import { missing } from "../parts/missing.js";
import { partyPanel, profilePanel, pursePanel } from "../parts/profile.js";
import { accountPanel, stationTags } from "../parts/station.js";
import { recommendedBoard } from "../parts/taking.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { backLink, columns, pageHead, tabs } from "../ui/layout.js";
import { live } from "../ui/live.js";

/** @import { Child } from "../ui/dom.js" */

/** @type {{ path: string, label: string, content: (id: number) => Child, isInPlay?: () => boolean }[]} */
const TABS = [
  {
    path: "",
    label: "Profile",
    content(id) {
      const adjust = mayReward(id) && button("Adjust purse", () => adjustMoney(id), { icon: "purse" });
      return columns([profilePanel(id), partyPanel(id, true)], pursePanel(id, adjust), "wide-second");
    },
  },
  { path: "quests", label: "Quests", content: (id) => hunterQuests(id, true) },
  {
    path: "take",
    label: "Can take",
    content: (id) => [recommendedBoard("Solo", "solo", id), recommendedBoard("With their party", "party", id)],
    isInPlay: () => may("act"),
  },
  { path: "hero", label: "Hero", content: (id) => heroSheet(id, true), isInPlay: () => rulebook().heroes },
  { path: "gear", label: "Gear", content: (id) => gearSheet(id, true), isInPlay: () => rulebook().gear },
  { path: "bag", label: "Bag", content: bagSheet, isInPlay: hasItems },
  { path: "account", label: "Account", content: (id) => columns(accountPanel(id), charactersPanel(id)) },
];

/**
 * @param {number} id
 * @param {string} path
 */
export function hunterScreen(id, path) {
  const inPlay = TABS.filter((tab) => tab.isInPlay?.() ?? true);
  const current = inPlay.find((tab) => tab.path === path);
  if (!current) return null;
  const head = live({
    follows: /^(hunter|party|award)\./,
    load: () => api.get("/hunters/{id}", { path: { id } }).catch(nullOn("not_found")),
    render: (hunter) =>
      !hunter
        ? missing("hunter")
        : pageHead(
            hunter.name,
            [
              `${rankTitle(hunter.rank_name)} · ${powerText(hunter.power)}`,
              hunter.party && ` · ${isolated(hunter.party.name)}`,
              ...stationTags(hunter),
            ],
            may("roster") && button("Edit", () => editHunter(id), { icon: "quill" }),
            mayRemove(hunter) && button("Delete", () => askToDelete("hunters", id), { icon: "trash" }),
          ),
  });
  head.element.classList.add("subject");
  const items = inPlay.map((tab) => ({ ...tab, isCurrent: tab === current }));
  return [
    backLink("#/hunters", "All hunters"),
    head.element,
    h("div", "stack", tabs("Hunter", `#/hunters/${id}/`, items), current.content(id)),
  ];
}
