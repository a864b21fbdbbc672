// Dialogs for a hunter's account: permissions, characters and retirement.

import { api, getTagged } from "../../core/api/client.js";
import { OFFICERS_ACCESS_ENDS, permissionsText } from "../../core/auth/permissions.js";
import { isolated, quoted } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { confirmDialog, formDialog, openDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { callout } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { invitePersonally } from "../auth/invitation-dialogs.js";
import { permissionsField } from "../auth/permissions-field.js";
import { hunterPicker } from "./hunter-picker.js";

/** @import { Hunter } from "../../core/api/types.js" */

/** @param {number} id */
export async function editPermissions(id) {
  const reread = () => getTagged("/hunters/{id}", id);
  const opened = await reread();
  const name = isolated(opened.value.name);
  const permissions = permissionsField(opened.value.permissions);
  const effect = h("div", { "aria-live": "polite" });
  permissions.element.addEventListener("click", () => {
    const [held, kept] = [opened.value.permissions, permissions.read()];
    const loses = held.some((permission) => ["roster", "act"].includes(permission) && !kept.includes(permission));
    setChildren(effect, loses && held.includes("roster") && callout("plain", OFFICERS_ACCESS_ENDS));
  });
  editDialog(`What ${name} may do`, {
    opened,
    reread,
    content: [
      h("p", {}, "A hunter with any permission is an officer: they keep their own screens and gain an Office."),
      permissions.element,
      effect,
    ],
    read: () => ({ permissions: permissions.read() }),
    conflictTexts: { permissions: (now) => `the permissions are now ${quoted(permissionsText(now.permissions))}` },
    async save(body, etag) {
      const saved = await api.patch("/hunters/{id}", { path: { id }, body, etag });
      if (opened.value.has_password && !saved.has_password) {
        const reason = `An officer set ${name}’s password or made their link, so it has been cleared. They need a link from you to sign in again.`;
        // After this form has closed and given the focus back.
        setTimeout(() => invitePersonally(saved, reason));
      }
      return saved.permissions.length ? `${name}’s permissions are saved.` : `${name} is no longer an officer.`;
    },
  });
}

/** @param {Hunter} hunter */
export function retire({ id, name }) {
  formDialog(`Retire ${quoted(name)}?`, {
    content: h(
      "p",
      {},
      "They keep their sign-in, permissions and belongings, but leave the members and the leaderboard, and can take no quest. They can be brought back.",
    ),
    submitLabel: "Retire",
    async submit() {
      await api.patch("/hunters/{id}", { path: { id }, body: { retired: true } });
      return `${isolated(name)} has retired.`;
    },
  });
}

/** @param {Hunter} hunter */
export async function bringBack({ id, name }) {
  await api.patch("/hunters/{id}", { path: { id }, body: { retired: false } });
  toast(`${isolated(name)} is back in play.`);
}

/** @param {Hunter} player */
export function attachCharacter(player) {
  openDialog(`Give ${isolated(player.name)} a hunter to play`, (close) => {
    /** @param {Hunter} hunter */
    async function attach({ id, name }) {
      await api.patch("/hunters/{id}", { path: { id }, body: { player_id: player.id } });
      close();
      toast(`${isolated(player.name)} now plays ${isolated(name)} too.`);
    }
    const action = (/** @type {Hunter} */ hunter) =>
      hunter.id !== player.id &&
      !hunter.player_id &&
      !hunter.permissions.length &&
      button("Choose", () => attach(hunter), { about: hunter.name });
    return hunterPicker({ action }).element;
  });
}

/** @param {Hunter} character */
export function detachCharacter({ id, name }) {
  confirmDialog(`Detach ${quoted(name)}?`, "They stay in the guild, but their player can no longer switch to them.", {
    submitLabel: "Detach",
    async submit() {
      await api.patch("/hunters/{id}", { path: { id }, body: { player_id: null } });
      return `${isolated(name)} stands alone now.`;
    },
  });
}
