// The ids by which a game or a bot knows a hunter. A hunter who has none shows nothing of this.

import { api, getTagged } from "../../core/api/client.js";
import { isolated, splitList } from "../../core/format/text.js";
import { h } from "../../ui/dom.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { textField } from "../../ui/form/fields.js";

/** @import { Hunter } from "../../core/api/types.js" */

/** @param {Hunter} hunter */
export function externalIdsOf({ external_id: first, other_external_ids: others }) {
  return first === null ? others : [first, ...others];
}

/** @param {Hunter} hunter */
export function externalIdList(hunter) {
  return externalIdsOf(hunter).map((id) => h("div", {}, h("code", {}, id)));
}

/** @param {number} id */
export async function editExternalIds(id) {
  const reread = () => getTagged("/hunters/{id}", id);
  const opened = await reread();
  const first = textField({
    name: "external_id",
    label: "External id",
    value: opened.value.external_id,
    hint: "Events name them by this one.",
  });
  const others = textField({
    name: "other_external_ids",
    label: "Other external ids",
    value: opened.value.other_external_ids.join("\n"),
    long: true,
    hint: "One on each line, up to ten. A game or a bot treats whoever has any of these ids as this hunter.",
  });
  editDialog("External ids", {
    content: [first.element, others.element],
    opened,
    reread,
    read: () => ({
      external_id: first.read().trim() || null,
      other_external_ids: splitList(others.read(), "\n"),
    }),
    conflictTexts: {
      other_external_ids: (now) => `the other ids are now ${now.other_external_ids.map(isolated).join(", ") || "none"}`,
    },
    async save(body, etag) {
      return `${isolated((await api.patch("/hunters/{id}", { path: { id }, body, etag })).name)} is saved.`;
    },
  });
}
