import { api, getTagged } from "../../core/api/client.js";
import { isolated, listed, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { confirmDialog, formDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";

/** @import { Card, Hunter } from "../../core/api/types.js" */

/**
 * @param {Card} guest
 * @param {Hunter["party"]} party The sender's.
 * @param {string | null} [proposedName] From an earlier offer of theirs.
 */
export function inviteToParty(guest, party, proposedName) {
  const name = textField({
    name: "party_name",
    label: "Party name",
    required: true,
    value: proposedName,
    hint: "The party is formed when someone accepts.",
  });
  const memo = textField({ name: "memo", label: "Message", long: true, hint: "Optional." });
  formDialog(`Ask ${isolated(guest.name)} into a party`, {
    content: [party ? h("p", {}, `They would join ${quoted(party.name)}.`) : name.element, memo.element],
    submitLabel: "Send offer",
    async submit() {
      const terms = { party_name: party ? undefined : name.read(), memo: memo.read().trim() || undefined };
      await api.post("/offers", { body: { kind: "party", to_hunter_id: guest.id, ...terms } });
      return `Your offer is with ${isolated(guest.name)}.`;
    },
  });
}

/**
 * Asks for confirmation, and leaves only if the party is still as shown.
 * @param {number} id The party.
 * @param {number} hunterId
 */
export async function leaveParty(id, hunterId) {
  const { value: party, etag } = await getTagged("/parties/{id}", id);
  const others = party.members.filter((member) => member.id !== hunterId).map((member) => member.name);
  const consequence =
    others.length < rulebook().party.min_members ? "That disbands it." : `${listed(others)} go on without you.`;
  confirmDialog(`Leave ${quoted(party.name)}?`, consequence, {
    submitLabel: "Leave party",
    reopen: () => leaveParty(id, hunterId),
    async submit() {
      await api.post("/parties/{id}/leave", { path: { id }, etag });
      return `You have left ${quoted(party.name)}.`;
    },
  });
}
