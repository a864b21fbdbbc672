import { api } from "../api/client.js";
import { nullOn } from "../api/problem.js";
import { adjustMoney } from "../dialogs/adjustment.js";
import { askToDelete } from "../dialogs/deletion.js";
import { editHunter } from "../dialogs/hunter.js";
import { rulebook } from "../game/rulebook.js";
import { powerText, rankTitle } from "../game/terms.js";
import { isolated } from "../game/words.js";
import { gearSheet } from "../parts/gear.js";
import { heroSheet } from "../parts/hero.js";
import { hunterQuests } from "../parts/hunter-quests.js";
import { missing } from "../parts/missing.js";
import { partyPanel, profilePanel, pursePanel } from "../parts/profile.js";
import { recommendedBoard } from "../parts/taking.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { backLink, columns, pageHead } from "../ui/layout.js";
import { live } from "../ui/live.js";

/** @import { Child } from "../ui/dom.js" */

/** @type {{ path: string, label: string, content: (id: number) => Child, isInPlay?: () => boolean }[]} */
const TABS = [
  {
    path: "",
    label: "Profile",
    content(id) {
      const adjust = button("Adjust purse", () => adjustMoney(id), { icon: "purse" });
      return columns([profilePanel(id), partyPanel(id, true)], pursePanel(id, adjust), "wide-second");
    },
  },
  { path: "quests", label: "Quests", content: (id) => hunterQuests(id, true) },
  {
    path: "take",
    label: "Can take",
    content: (id) => [recommendedBoard("Solo", "solo", id), recommendedBoard("With their party", "party", id)],
  },
  { path: "hero", label: "Hero", content: (id) => heroSheet(id, true), isInPlay: () => rulebook().heroes },
  { path: "gear", label: "Gear", content: (id) => gearSheet(id, true), isInPlay: () => rulebook().gear },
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
    follows: /^(hunter|party)\./,
    load: () => api.get("/hunters/{id}", { path: { id } }).catch(nullOn("not_found")),
    render: (hunter) =>
      !hunter
        ? missing("hunter")
        : pageHead(
            hunter.name,
            [
              `${rankTitle(hunter.rank_name)} · ${powerText(hunter.power)}`,
              hunter.party && ` · ${isolated(hunter.party.name)}`,
            ],
            button("Edit", () => editHunter(id), { icon: "quill" }),
            button("Delete", () => askToDelete("hunters", id), { icon: "trash" }),
          ),
  });
  head.element.classList.add("subject");
  const tabs = inPlay.map((tab) =>
    h("a", { href: `#/hunters/${id}/${tab.path}`, "aria-current": tab === current && "page" }, tab.label),
  );
  return [
    backLink("#/hunters", "All hunters"),
    head.element,
    h("div", "stack", h("nav", { class: "tabs", "aria-label": "Hunter" }, tabs), current.content(id)),
  ];
}
