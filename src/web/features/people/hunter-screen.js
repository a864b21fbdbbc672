import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { may, mayReward } from "../../core/auth/current-user.js";
import { powerText, rankTitle } from "../../core/format/terms.js";
import { isolated } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { backLink, columns, pageHead, tabs } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { notFound } from "../../ui/not-found.js";
import { adjustMoney } from "../economy/adjustment-dialog.js";
import { bagPanels } from "../economy/bag.js";
import { totalsPanel } from "../economy/counters.js";
import { hasItems } from "../economy/items.js";
import { pursePanel } from "../economy/purse.js";
import { gearPanels } from "../hero/gear-panels.js";
import { heroPanels } from "../hero/hero-panels.js";
import { hunterQuests } from "../quest/hunter-quests.js";
import { recommendedBoard } from "../quest/take.js";
import { accountPanel, removalButton, statusTags } from "./account-panel.js";
import { approvalButtons } from "./approvals.js";
import { charactersPanel } from "./characters.js";
import { editHunter } from "./hunter-dialogs.js";
import { partyPanel, profilePanel } from "./profile-panels.js";

/** @import { Child } from "../../ui/dom.js" */

/** @type {{ path: string, label: string, content: (id: number) => Child, isEnabled?: () => boolean }[]} */
const TABS = [
  {
    path: "",
    label: "Profile",
    content(id) {
      const adjust = mayReward(id) && button("Adjust purse", () => adjustMoney(id), { icon: "purse" });
      return columns(
        [profilePanel(id), partyPanel(id, true), totalsPanel(id, mayReward(id))],
        pursePanel(id, adjust),
        "wide-second",
      );
    },
  },
  { path: "quests", label: "Quests", content: (id) => hunterQuests(id, true) },
  {
    path: "take",
    label: "Can take",
    content: (id) => [recommendedBoard("Solo", "solo", id), recommendedBoard("With their party", "party", id)],
    isEnabled: () => may("act"),
  },
  { path: "hero", label: "Hero", content: (id) => heroPanels(id, true), isEnabled: () => rulebook().heroes },
  { path: "gear", label: "Gear", content: (id) => gearPanels(id, true), isEnabled: () => rulebook().gear },
  { path: "bag", label: "Bag", content: bagPanels, isEnabled: hasItems },
  { path: "account", label: "Account", content: (id) => columns(accountPanel(id), charactersPanel(id)) },
];

/**
 * @param {number} id
 * @param {string} path
 */
export function hunterScreen(id, path) {
  const enabled = TABS.filter((tab) => tab.isEnabled?.() ?? true);
  const current = enabled.find((tab) => tab.path === path);
  if (!current) return null;
  const head = live({
    follows: /^((hunter|party|award)\.|quest\.amended)/,
    load: () => api.get("/hunters/{id}", { path: { id } }).catch(nullOn("not_found")),
    render: (hunter) =>
      !hunter
        ? notFound("hunter")
        : pageHead(
            hunter.name,
            [
              `${rankTitle(hunter.rank_name)} · ${powerText(hunter.power)}`,
              hunter.party && ` · ${isolated(hunter.party.name)}`,
              ...statusTags(hunter),
            ],
            approvalButtons(hunter),
            may("roster") && button("Edit", () => editHunter(id), { icon: "quill" }),
            removalButton(hunter),
          ),
  });
  head.element.classList.add("subject");
  const items = enabled.map((tab) => ({ ...tab, isCurrent: tab === current }));
  return [
    backLink("#/hunters", "All hunters"),
    head.element,
    h("div", "stack", tabs("Hunter", `#/hunters/${id}/`, items), current.content(id)),
  ];
}
