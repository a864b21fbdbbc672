// A rulebook as a file, to keep or to take to another guild.

import { api } from "../../../core/api/client.js";
import { saveFile } from "../../../core/api/download.js";
import { quoted } from "../../../core/format/text.js";
import { formDialog } from "../../../ui/dialog.js";
import { h } from "../../../ui/dom.js";
import { labelled } from "../../../ui/form/fields.js";
import { fieldError } from "../../../ui/form/form.js";
import { editRulebook } from "./editor.js";
import { reviewRulebook } from "./review.js";

// Many times the size of the longest rulebook.
const MAX_BYTES = 1_000_000;

export async function saveRulebookFile() {
  const [{ slug }, book] = await Promise.all([api.get("/guild"), api.get("/guild/rulebook")]);
  saveFile(`${slug}-rulebook.json`, new Blob([`${JSON.stringify(book, null, 2)}\n`], { type: "application/json" }));
}

export function loadRulebookFile() {
  const input = h("input", { type: "file", accept: ".json,application/json", required: true });
  const hint = "One that was saved here, or in another guild. You see what it would change before it does.";
  formDialog("Load a rulebook", {
    content: labelled({ name: "file", label: "Rulebook file", hint }, input),
    submitLabel: "Review changes",
    async submit() {
      const draft = await rulebookIn(/** @type {File} */ (input.files?.[0]));
      await reviewRulebook(draft, { adjust: () => editRulebook(draft) });
    },
  });
}

/** @param {File} file */
async function rulebookIn(file) {
  const text = file.size <= MAX_BYTES ? await file.text().catch(() => null) : "";
  if (text === null) throw fieldError("file", `${quoted(file.name)} could not be read. Choose it again.`);
  try {
    const parsed = JSON.parse(text);
    if ("ranks" in parsed) return parsed;
  } catch {
    // Not JSON, or not an object: both get the error below.
  }
  throw fieldError("file", `${quoted(file.name)} is not a rulebook. Choose a file made by “Save as a file”.`);
}
