import { api, getTagged } from "../../core/api/client.js";
import { quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { confirmDialog } from "../dialog.js";
import { returnTo } from "../history-state.js";

const CONSEQUENCES = {
  hunters() {
    const { heroes, gear } = rulebook();
    if (!heroes && !gear) return "Their purse goes to the treasury.";
    const belongings = heroes && gear ? "hero and gear go" : `${heroes ? "hero" : "gear"} goes`;
    return `Their ${belongings} with them, and their purse goes to the treasury.`;
  },
  items: () => "Only an item that nobody owns, sells or has promised can go. Its history stays.",
  parties: () => "Its members stay in the guild, free to join another party.",
  quests: () => "The notice is torn up for good. Anything it paid stays in the ledger.",
};

/**
 * Asks for confirmation, and deletes only the version that was shown.
 * @param {keyof typeof CONSEQUENCES} kind
 * @param {number} id
 */
export async function askToDelete(kind, id) {
  const route = /** @type {const} */ (`/${kind}/{id}`);
  const { value, etag } = await getTagged(route, id);
  const name = "title" in value ? value.title : value.name;
  confirmDialog(`Delete ${quoted(name)}?`, CONSEQUENCES[kind](), {
    submitLabel: "Delete",
    reopen: () => askToDelete(kind, id),
    async submit() {
      await api.delete(route, { path: { id }, etag });
      if (location.hash.startsWith(`#/${kind}/`)) returnTo(`#/${kind}`, "replaceState");
      return `${quoted(name)} is deleted.`;
    },
  });
}
