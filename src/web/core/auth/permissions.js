/** @import { Permission } from "../api/types.js" */

/** @type {Record<Permission, { label: string, description: string }>} */
export const PERMISSIONS = {
  read: { label: "See everything", description: "The roll, every quest, purses, the ledger, events and exports." },
  quests: { label: "Post quests", description: "Post, edit, delete, import and release quests. Can move money." },
  review: {
    label: "Review results",
    description:
      "Approve, reject, release and settle quests, and start sessions, but never judge their own. Approving and settling pay the reward.",
  },
  roster: { label: "Keep the roll", description: "Enrol, edit, retire, remove and invite hunters, and form parties." },
  rewards: {
    label: "Give rewards",
    description: "Adjust purses, stock the shop, and change what others own. Can move money.",
  },
  act: {
    label: "Act for hunters",
    description: "Do whatever a hunter can, in their name; with the roll, set passwords too. Can move money.",
  },
  settings: {
    label: "Change settings",
    description: "The guild’s name, its public board, its rulebook and its webhooks.",
  },
};

export const ALL_PERMISSIONS = /** @type {Permission[]} */ (Object.keys(PERMISSIONS));

/** @type {[string, Permission[]][]} */
export const PERMISSION_PRESETS = [
  ["Game master", ["quests", "review", "rewards"]],
  ["Moderator", ["review", "roster"]],
];

/** What ends when an officer is removed, or may no longer keep the roll and act for others. */
export const OFFICERS_ACCESS_ENDS =
  "The passwords and external ids that they set for others are cleared. Those hunters then need a password link, or their id set again.";

/** @type {Permission[]} */
const INCLUDE_READ = ["quests", "review", "roster", "rewards"];

/**
 * @param {Permission[]} held
 * @param {Permission} wanted
 */
export function allows(held, wanted) {
  return held.some((permission) => permission === wanted || (wanted === "read" && INCLUDE_READ.includes(permission)));
}

/** @param {Permission[]} held */
export function permissionsText(held) {
  if (held.length === ALL_PERMISSIONS.length) return "All permissions";
  return held.map((permission) => PERMISSIONS[permission].label).join(", ") || "No permissions";
}
