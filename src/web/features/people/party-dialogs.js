import { api, getTagged } from "../../core/api/client.js";
import { powerText, powerWord, rankName, rankText, totalPowerWord } from "../../core/format/terms.js";
import { capitalised, count, isolated, listed, numberText } from "../../core/format/text.js";
import { mayJoinParty, partyEligibility, partyRuleText, whyIneligible } from "../../core/ranks.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { grouped, textField } from "../../ui/form/fields.js";
import { columns, rows, tag } from "../../ui/layout.js";
import { show } from "../../ui/live.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { callout } from "../../ui/states.js";
import { hunterPicker, hunterRow } from "./hunter-picker.js";

/** @import { Hunter, Member } from "../../core/api/types.js" */

export function formParty() {
  const { content, read } = partyBuilder();
  formDialog("Form a party", {
    content,
    wide: true,
    submitLabel: "Form party",
    submit: async () => `${isolated((await api.post("/parties", { body: read() })).name)} is formed.`,
  });
}

/** @param {number} id */
export async function editParty(id) {
  const reread = () => getTagged("/parties/{id}", id);
  const opened = await reread();
  // Only a hunter's own record has the username that tells namesakes apart.
  const members = await Promise.all(
    opened.value.members.map((member) => api.get("/hunters/{id}", { path: { id: member.id } })),
  );
  editDialog("Edit party", {
    ...partyBuilder(opened.value.name, members),
    wide: true,
    opened,
    reread,
    valuesOf: (party) => ({
      name: party.name,
      member_ids: idsOf(party.members),
      member_names: party.members.map((member) => member.name),
    }),
    conflictTexts: { member_ids: (now) => `the members are now ${listed(now.member_names)}` },
    async save(body, etag) {
      const saved = await api.patch("/parties/{id}", { path: { id }, body, etag });
      return `${isolated(saved.name)} is saved.`;
    },
  });
}

/** @param {Member[]} members */
function idsOf(members) {
  return members.map((member) => member.id).sort((a, b) => a - b);
}

/**
 * @param {string} [savedName]
 * @param {Hunter[]} [savedMembers]
 */
function partyBuilder(savedName, savedMembers = []) {
  const { max_members: most, min_member_rank: lowestKey } = rulebook().party;
  const lowestRank = rankText(rankName(lowestKey));
  let members = savedMembers;
  const name = textField({
    name: "name",
    label: "Party name",
    required: true,
    value: savedName,
    codes: ["name_taken"],
  });
  const roster = h("div", { tabindex: -1 });
  // Lets the dialog see that the members were changed.
  const chosenIds = h("input", { type: "hidden" });
  const summary = h("div", { class: "party-summary", role: "status" });
  const picker = hunterPicker({ freeOnly: true, action: addButton });

  /**
   * @param {Hunter} hunter
   * @param {string} [label]
   */
  function addButton(hunter, label = "Add") {
    if (members.some((member) => member.id === hunter.id)) return tag("Added", "good");
    if (!mayJoinParty(hunter)) return tag(`Below ${lowestRank}`);
    return button(label, () => setMembers([...members, hunter]), {
      about: hunter.name,
      disabled: members.length >= most,
    });
  }

  /** @param {Hunter} member */
  function memberRow(member) {
    const remove = () => setMembers(members.filter((other) => other.id !== member.id));
    return hunterRow(member, button("Remove", remove, { tone: "bare", icon: "cross", about: member.name }));
  }

  /** @param {Hunter[]} chosen */
  function setMembers(chosen) {
    members = chosen;
    chosenIds.value = idsOf(members).join();
    // They stay in this party until it is saved, so the search for free hunters does not find them.
    const leaving = savedMembers.filter((member) => !members.includes(member));
    show(roster, [
      members.length ? rows(members, memberRow) : h("p", "placeholder", "Add hunters from the list."),
      leaving.length > 0 &&
        h(
          "div",
          "leaving",
          h("strong", {}, "Leaving"),
          rows(leaving, (member) => hunterRow(member, addButton(member, "Put back"))),
        ),
    ]);
    show(summary, rankSummary(members));
    picker.redraw();
  }

  setMembers(members);
  const codes = ["hunter_rank_too_low", "hunter_in_party", "party_on_quest"];
  const hint = `${partyRuleText()}.`;
  return {
    content: columns(
      [name.element, grouped({ name: "member_ids", label: "Members", hint, codes }, roster), summary, chosenIds],
      picker.element,
    ),
    read: () => ({ name: name.read(), member_ids: idsOf(members) }),
  };
}

/** @param {Member[]} members */
function rankSummary(members) {
  const { power, ranks: summary } = partyEligibility(members);
  const shortBy = rulebook().party.min_members - members.length;
  const verdicts = summary.map(
    ({ key: rank, missingPower, hasWeakMember, tooMany, max_hunters: most, min_power_each: each }) => {
      if (tooMany) return { rank, obstacle: `At most ${count(most, "hunter")}` };
      if (hasWeakMember) return { rank, obstacle: capitalised(`${powerText(each)} each`) };
      if (missingPower) return { rank, obstacle: `${numberText(missingPower)} more ${powerWord()}` };
      return { rank, obstacle: shortBy > 0 ? count(shortBy, "more hunter") : "" };
    },
  );
  return [
    h("p", "party-power", `Party ${totalPowerWord()} `, h("strong", {}, power)),
    h(
      "ul",
      {},
      verdicts.map(({ rank, obstacle }) =>
        h("li", obstacle ? "closed" : "open", rankSeal(rank), obstacle || "Can take"),
      ),
    ),
    shortBy <= 0 &&
      verdicts.every((verdict) => verdict.obstacle) &&
      callout("warning", `This party could take nothing: ${whyIneligible(members)}.`),
  ];
}
