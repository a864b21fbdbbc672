import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { may } from "../../core/auth/current-user.js";
import { powerText } from "../../core/format/terms.js";
import { count, isolated } from "../../core/format/text.js";
import { dateTimeText } from "../../core/format/time.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { backLink, link, pageHead, rows } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { inviteNewcomers, inviteRoster, withdrawInvitation } from "./invitation-dialogs.js";

/** @import { Hunter, Invitation } from "../../core/api/types.js" */

export function invitationsScreen() {
  const list = paged({
    follows: /^(invitation\.|hunter\.(updated|deleted)|api_key\.deleted)/,
    async load(cursor) {
      const page = await api.get("/invitations", { query: { cursor, limit: 10 } });
      return { ...page, items: await Promise.all(page.items.map(withHunter)) };
    },
    empty: () => empty("letter", "No invitation is open", "A link lets people in without anyone sending a password."),
    render: (items) => rows(items, invitationRow),
  });
  return [
    backLink("#/hunters", "All hunters"),
    pageHead(
      "Invitations",
      ["Links that still work.", may("act") && " One for a forgotten password is made on the hunter’s own page."],
      may("act") && button("Links for the roll", inviteRoster, { icon: "download" }),
      button("Invite newcomers", inviteNewcomers, { tone: "primary", icon: "plus" }),
    ),
    h("div", "panel", list.element),
  ];
}

/** @param {Invitation} invitation */
async function withHunter(invitation) {
  const id = invitation.hunter_id;
  return {
    invitation,
    hunter: id ? await api.get("/hunters/{id}", { path: { id } }).catch(nullOn("not_found")) : null,
  };
}

/** @param {{ invitation: Invitation, hunter: Hunter | null }} item */
function invitationRow({ invitation, hunter }) {
  const { id, power, uses_left: uses, expires_at: expiry } = invitation;
  const newcomers = typeof uses === "number" ? count(uses, "newcomer") : "Any number of newcomers";
  return {
    key: id,
    lead: icon(hunter ? "lock" : "letter"),
    title: hunter ? ["Password for ", link(`#/hunters/${hunter.id}`, isolated(hunter.name))] : newcomers,
    detail: [typeof power === "number" && `${powerText(power)} · `, `until ${dateTimeText(expiry)}`],
    end: button("Withdraw", () => withdrawInvitation(invitation), { about: hunter?.name ?? newcomers }),
  };
}
