import { powerText, totalPowerText } from "../../core/format/terms.js";
import { capitalised, count } from "../../core/format/text.js";
import { whyIneligible } from "../../core/ranks.js";
import { h } from "../../ui/dom.js";
import { link, rows } from "../../ui/layout.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { callout } from "../../ui/states.js";

/** @import { Party } from "../../core/api/types.js" */

/**
 * @param {Party} party
 * @param {boolean} asOfficer
 */
export function partyCard(party, asOfficer) {
  return [
    h(
      "div",
      "identity",
      rankSeal(party.rank),
      h(
        "div",
        {},
        h("h3", {}, party.name),
        h("p", "soft", `${capitalised(totalPowerText(party.power))} · ${count(party.members.length, "hunter")}`),
      ),
    ),
    party.eligible_ranks.length
      ? h(
          "p",
          "eligible",
          "Can take",
          party.eligible_ranks.map((rank) => rankSeal(rank, "small")),
        )
      : callout("warning", `This party can take nothing: ${whyIneligible(party.members)}.`),
    rows(party.members, (member) => ({
      key: member.id,
      lead: rankSeal(member.rank, "small"),
      title: asOfficer ? link(`#/hunters/${member.id}`, member.name) : member.name,
      end: h("span", "soft", powerText(member.power)),
    })),
  ];
}
