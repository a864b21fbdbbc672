import { api, getForEdit } from "../api/client.js";
import { seal } from "../art/seal.js";
import { mayJoinParty, partyOutlook, rules } from "../game/rules.js";
import { count } from "../game/words.js";
import { hunterPicker } from "../parts/picker.js";
import { button } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { grouped, textField } from "../ui/fields.js";
import { columns, rows, tag } from "../ui/layout.js";
import { show } from "../ui/live.js";
import { callout } from "../ui/states.js";

/** @import { Member, Party } from "../api/types.js" */

export function formParty() {
  const { content, read } = partyBuilder();
  formDialog("Form a party", {
    content,
    wide: true,
    submitLabel: "Form party",
    submit: async () => `${(await api.post("/parties", { body: read() })).name} is formed.`,
  });
}

/** @param {number} id */
export async function editParty(id) {
  const { value: party, etag } = await getForEdit("/parties/{id}", id);
  const { content, read } = partyBuilder(party);
  formDialog("Edit party", {
    content,
    wide: true,
    submitLabel: "Save changes",
    reopen: () => editParty(id),
    async submit() {
      const { name, member_ids: ids } = read();
      // A party on a quest may be renamed, but only if its members are left alone.
      const isSame = ids.length === party.members.length && party.members.every((member) => ids.includes(member.id));
      const saved = await api.patch("/parties/{id}", {
        path: { id },
        body: { name, member_ids: isSame ? undefined : ids },
        etag,
      });
      return `${saved.name} is saved.`;
    },
  });
}

/** @param {Party} [party] */
function partyBuilder(party) {
  const { min_members: fewest, max_members: most, min_member_rank: lowestRank } = rules().party;
  /** @type {Member[]} */
  let members = party?.members ?? [];
  const name = textField({
    name: "name",
    label: "Party name",
    required: true,
    value: party?.name,
    codes: ["name_taken"],
  });
  const roster = h("div", { tabindex: -1 });
  const outlook = h("div", { class: "outlook", role: "status" });
  const picker = hunterPicker({ freeOnly: true, action: addButton });

  /** @param {Member} hunter */
  function addButton(hunter) {
    if (members.some((member) => member.id === hunter.id)) return tag("Added", "good");
    if (!mayJoinParty(hunter)) return tag(`Below rank ${lowestRank}`);
    return button("Add", () => setMembers([...members, hunter]), {
      about: hunter.name,
      disabled: members.length >= most,
    });
  }

  /** @param {Member} member */
  function memberRow(member) {
    const remove = () => setMembers(members.filter((other) => other.id !== member.id));
    const end = [
      h("span", "soft", `${member.power} power`),
      button("Remove", remove, { tone: "bare", icon: "cross", about: member.name }),
    ];
    return { key: member.id, lead: seal(member.rank, "small"), title: member.name, end };
  }

  /** @param {Member[]} chosen */
  function setMembers(chosen) {
    members = chosen;
    show(roster, members.length ? rows(members, memberRow) : h("p", "vacancy", "Add hunters from the list."));
    show(outlook, outlookOf(members));
    picker.redraw();
  }

  setMembers(members);
  const codes = ["hunter_rank_too_low", "hunter_in_party", "party_on_quest"];
  const hint = `${fewest} to ${most} hunters of rank ${lowestRank} or above.`;
  return {
    content: columns(
      [name.element, grouped({ name: "member_ids", label: "Members", hint, codes }, roster), outlook],
      picker.element,
    ),
    read: () => ({ name: name.read(), member_ids: members.map((member) => member.id) }),
  };
}

/** @param {Member[]} members */
function outlookOf(members) {
  const { power, ranks } = partyOutlook(members);
  const shortBy = rules().party.min_members - members.length;
  const verdicts = ranks.map(({ rank, missingPower, tooMany, max_hunters: most }) => {
    if (tooMany) return { rank, obstacle: `At most ${count(most, "hunter")}` };
    if (missingPower) return { rank, obstacle: `${missingPower} more power` };
    return { rank, obstacle: shortBy > 0 ? count(shortBy, "more hunter") : "" };
  });
  return [
    h("p", "outlook-power", "Party power ", h("strong", {}, power)),
    h(
      "ul",
      {},
      verdicts.map(({ rank, obstacle }) => h("li", obstacle ? "closed" : "open", seal(rank), obstacle || "Can take")),
    ),
    shortBy <= 0 &&
      verdicts.every((verdict) => verdict.obstacle) &&
      callout("warning", "This party could take nothing: it is too large for the ranks that it is strong enough for."),
  ];
}
