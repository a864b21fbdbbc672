import { allPages, api } from "../../core/api/client.js";
import { fetchFile, saveFile } from "../../core/api/download.js";
import { mayManage } from "../../core/auth/current-user.js";
import { powerWord } from "../../core/format/terms.js";
import { capitalised, count, isolated, listed } from "../../core/format/text.js";
import { dateTimeText, SECONDS } from "../../core/format/time.js";
import { powerRange } from "../../core/ranks.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { fieldRow, numberField, orNull, selectField } from "../../ui/form/fields.js";
import { showSecret } from "../../ui/secret-dialog.js";
import { callout } from "../../ui/states.js";

/** @import { Hunter, Invitation } from "../../core/api/types.js" */

const DAYS_OFFERED = [1, 7, 30, 90, 365];

export function inviteNewcomers() {
  const power = numberField({
    name: "power",
    label: capitalised(powerWord()),
    required: true,
    value: powerRange().min,
    hint: "What each newcomer starts with.",
  });
  const uses = numberField({ name: "uses", label: "People", value: 1, hint: "Leave blank for no limit." });
  const lifetime = lifetimeField();
  formDialog("Invite newcomers", {
    content: [
      h("p", {}, "Whoever opens the link chooses a name and a password, and joins the guild."),
      fieldRow(uses, power),
      lifetime.element,
    ],
    submitLabel: "Make link",
    async submit() {
      const body = { power: power.read(), uses: orNull(uses.read()), expires_in_seconds: Number(lifetime.read()) };
      showLink(await api.post("/invitations", { body }), "Whoever has it can join");
    },
  });
}

/**
 * @param {Hunter} hunter
 * @param {string} [reason] Why they need one now.
 */
export function invitePersonally({ id, name }, reason) {
  const lifetime = lifetimeField();
  formDialog(`A password link for ${isolated(name)}`, {
    content: [
      reason && callout("warning", reason),
      h("p", {}, "It works once, for a first password or a forgotten one. Any earlier link of theirs stops working."),
      lifetime.element,
    ],
    submitLabel: "Make link",
    async submit() {
      const body = { hunter_id: id, expires_in_seconds: Number(lifetime.read()) };
      showLink(await api.post("/invitations", { body }), `Whoever has it can become ${isolated(name)}`);
    },
  });
}

export async function inviteRoster() {
  const names = await holdersOfUnusedLinks();
  const voided = `The links already made for ${count(names.length, "hunter")} will stop working, so send them their new ones: ${listed(names)}.`;
  formDialog("Links for the roll", {
    content: [
      h(
        "p",
        {},
        "A spreadsheet with a personal link for each hunter who has no password yet. The links last 7 days. Send each person only their own.",
      ),
      names.length > 0 && callout("warning", voided),
      names.length > 0 &&
        h(
          "p",
          {},
          "To leave those as they are, use Password link on the Account page of each hunter who still needs one.",
        ),
    ],
    tone: names.length ? "danger" : "primary",
    submitLabel: "Make and download",
    async submit() {
      await downloadRosterLinks();
      return "The links are in invitations.csv.";
    },
  });
}

/** The names of the hunters whose open link would be replaced by the links for the roll. */
async function holdersOfUnusedLinks() {
  const open = new Set((await allPages((query) => api.get("/invitations", { query }))).map((link) => link.hunter_id));
  open.delete(null);
  if (!open.size) return [];
  const hunters = await allPages((query) => api.get("/hunters", { query }));
  return hunters
    .filter((hunter) => open.has(hunter.id) && !hunter.has_password && !hunter.player_id && mayManage(hunter))
    .map(({ name }) => name);
}

/** @param {Invitation} invitation */
export function withdrawInvitation({ id }) {
  confirmDialog("Withdraw this invitation?", "Its link stops working at once. Those who have used it stay.", {
    submitLabel: "Withdraw",
    async submit() {
      await api.delete("/invitations/{id}", { path: { id } });
      return "The invitation is withdrawn.";
    },
  });
}

function lifetimeField() {
  return selectField({
    name: "expires_in_seconds",
    label: "Lasts",
    options: DAYS_OFFERED.map((days) => /** @type {const} */ ([String(days * SECONDS.day), count(days, "day")])),
    value: String(7 * SECONDS.day),
  });
}

/**
 * @param {Invitation} invitation Its link is relative if the server has no public URL configured.
 * @param {string} danger
 */
function showLink({ link, expires_at: expiry }, danger) {
  showSecret("The link is ready", {
    label: "Link",
    secret: new URL(link ?? "", location.origin).href,
    warning: `${danger}, until ${dateTimeText(expiry)}.`,
  });
}

/** Links are relative if the server has no public URL configured, so this page's origin is added. */
async function downloadRosterLinks() {
  const file = await fetchFile("POST", "/invitations/roster");
  const sheet = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await file.arrayBuffer());
  const completed = sheet.replace(/(?<=,)(?=\/#\/join\/[^\s,"]+$)/gm, location.origin);
  saveFile("invitations.csv", new Blob([completed], { type: file.type }));
}
