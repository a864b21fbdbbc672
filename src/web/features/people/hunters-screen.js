import { api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { powerText, rankTitle } from "../../core/format/terms.js";
import { isolated } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { filterBar, noMatches, rankFilter, searchFilter, selectFilter } from "../../ui/filters.js";
import { icon } from "../../ui/icons.js";
import { link, pageHead, rows } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { empty } from "../../ui/states.js";
import { AFFECTS_MONEY } from "../economy/purse.js";
import { removalButton, statusTags } from "./account-panel.js";
import { profileLine } from "./character-profile.js";
import { editHunter, enrolHunter } from "./hunter-dialogs.js";

/** @import { Hunter } from "../../core/api/types.js" */

export function huntersScreen() {
  const q = searchFilter("Search by name", "or by username");
  const rank = rankFilter();
  const party = selectFilter("party", "Party", [
    ["", "In or out"],
    ["in", "In a party"],
    ["out", "In no party"],
  ]);
  const standing = selectFilter("standing", "Standing", [
    ["", "Any"],
    ["suspended", "Suspended"],
    ["retired", "Retired"],
    ...(rulebook().characters?.needs_approval ? [/** @type {[string, string]} */ (["pending", "Not approved"])] : []),
  ]);
  const query = () => ({
    suspended: standing.read() === "suspended" || undefined,
    retired: standing.read() === "retired" || undefined,
    pending: standing.read() === "pending" || undefined,
    q: q.read().trim() || undefined,
    rank: rank.read() || undefined,
    in_party: party.read() ? party.read() === "in" : undefined,
  });
  const list = paged({
    follows: new RegExp(`${AFFECTS_MONEY.source}|^party\\.`),
    load: (cursor) => api.get("/hunters", { query: { ...query(), cursor, limit: 20 } }),
    empty: () =>
      Object.values(query()).some((value) => value !== undefined)
        ? noMatches()
        : empty("hunter", "The roll is empty", "Enrol a hunter, or import a spreadsheet of them."),
    render: (hunters) => rows(hunters, hunterRow),
  });
  return [
    pageHead(
      "Hunters",
      "The guild’s roll.",
      may("rewards") && h("a", { class: "button", href: "#/rewards" }, icon("bag"), "Awards and items"),
      may("roster") && [
        h("a", { class: "button", href: "#/invitations" }, icon("letter"), "Invitations"),
        button("Enrol a hunter", enrolHunter, { tone: "primary", icon: "plus" }),
      ],
    ),
    filterBar({ q, rank, party, standing }, list.reload),
    h("div", "panel hunter-list", list.element),
  ];
}

/** @param {Hunter} hunter */
function hunterRow(hunter) {
  const { id, name, username, rank, power, party, money_coppers: money } = hunter;
  // A seal with a number on it, as of Tier 2, would pass for the row's number.
  const tier = !/^\p{L}$/u.test(hunter.rank_name) && ` · ${rankTitle(hunter.rank_name)}`;
  return {
    key: id,
    lead: rankSeal(rank),
    title: [link(`#/hunters/${id}`, name), ...statusTags(hunter)],
    detail: [
      isolated(username),
      ` · ${powerText(power)}`,
      tier,
      party && ` · ${isolated(party.name)}`,
      profileLine(hunter.profile),
    ],
    end: [
      coins(money),
      may("roster") && button("Edit", () => editHunter(id), { tone: "bare", icon: "quill", about: name }),
      removalButton(hunter, { tone: "bare", about: name }),
    ],
  };
}
