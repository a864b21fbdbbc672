// The officers' side of new characters: approving one, or sending them back.

import { allPages, api, getTagged } from "../../core/api/client.js";
import { isSame, writeIfUnchanged } from "../../core/api/conditional-write.js";
import { signedInPlayer } from "../../core/auth/character.js";
import { may } from "../../core/auth/current-user.js";
import { isolated, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";
import { link, panelIfFilled, rows } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { toast } from "../../ui/toast.js";
import { profileLine } from "./character-profile.js";

/** @import { Hunter } from "../../core/api/types.js" */

const MAX_SHOWN = 10;

const mayApprove = () => may("review") || may("roster");

/** @param {Hunter} hunter */
function mayJudge({ pending, retired, player_id: player }) {
  return mayApprove() && pending && !retired && (player === null || player !== signedInPlayer());
}

export function approvalsPanel() {
  if (!rulebook().characters?.needs_approval || !mayApprove()) return null;
  const list = live({
    follows: /^hunter\./,
    async load() {
      const filter = { pending: true, retired: false, suspended: false };
      const pending = await allPages((query) => api.get("/hunters", { query: { ...query, ...filter } }));
      const waiting = pending.filter((hunter) => mayJudge(hunter) && !hunter.note).slice(0, MAX_SHOWN);
      return Promise.all(waiting.map(async (hunter) => ({ hunter, player: await playerOf(hunter) })));
    },
    render: (waiting) =>
      rows(waiting, ({ hunter, player }) => ({
        key: hunter.id,
        lead: rankSeal(hunter.rank, "small"),
        title: link(`#/hunters/${hunter.id}`, hunter.name),
        detail: [player && h("p", {}, `Played by ${isolated(player.username)}`), profileLine(hunter.profile)],
        end: approvalButtons(hunter),
      })),
  });
  return panelIfFilled("Characters to approve", list.element);
}

/** @param {Hunter} hunter */
function playerOf({ player_id: id }) {
  return id ? api.get("/hunters/{id}", { path: { id } }) : null;
}

/** @param {Hunter} hunter */
export function approvalButtons(hunter) {
  const about = hunter.name;
  return (
    mayJudge(hunter) && [
      button("Approve", () => approve(hunter), { tone: "primary", about, terms: hunter.profile }),
      button("Send back", () => sendBack(hunter), { about }),
    ]
  );
}

/** @param {Hunter} hunter */
async function approve(hunter) {
  const { id, name, profile } = hunter;
  await writeIfUnchanged(hunter, {
    read: () => getTagged("/hunters/{id}", id),
    describeChange: (now) => !isSame([now?.name, now?.profile], [name, profile]) && `${isolated(name)} has changed`,
    write: (etag) => api.post("/hunters/{id}/approve", { path: { id }, etag }),
  });
  toast(`${isolated(name)} is approved.`);
}

/** @param {Hunter} hunter */
function sendBack({ id, name }) {
  const note = textField({
    name: "note",
    label: "Note",
    long: true,
    required: true,
    hint: "What their player should change.",
  });
  formDialog(`Send ${quoted(name)} back`, {
    content: note.element,
    submitLabel: "Send back",
    async submit() {
      await api.post("/hunters/{id}/reject", { path: { id }, body: { note: note.read() } });
      return `${isolated(name)} is sent back.`;
    },
  });
}
