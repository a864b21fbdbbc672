// The import flow: choose a file, preview it and adjust options, then import it.

import { randomKey } from "../../../../clients/javascript/src/index.js";
import { emitChange } from "../../core/api/changes.js";
import { ApiError } from "../../core/api/problem.js";
import { optionsOf } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { h, setChildren } from "../../ui/dom.js";
import { choiceField, labelled } from "../../ui/form/fields.js";
import { buttonRow } from "../../ui/layout.js";
import { show } from "../../ui/live.js";
import { chosenFile } from "./chosen-file.js";
import { columnsHint, importableKinds, isIgnored } from "./columns.js";
import { mergeOptions, optionFields, withoutStaleChoices } from "./option-fields.js";
import { preview, receipt, refusal } from "./report.js";
import { downloadSample, uploadSheet } from "./requests.js";

/** @import { Outline } from "../../core/api/types.js" */
/** @import { ChosenFile } from "./chosen-file.js" */
/** @import { Kind } from "./columns.js" */
/** @import { ReportView } from "./report.js" */
/** @import { ImportOptions } from "./requests.js" */

/**
 * @typedef {object} Upload
 * @property {number} serial Counts the files chosen.
 * @property {Kind} kind
 * @property {ChosenFile} file
 * @property {ImportOptions} importOptions
 * @property {Set<string>} unknown The headings that the server did not recognise.
 * @property {string} key The idempotency key for importing this file with these options.
 */

export function importer() {
  const kind = choiceField({ name: "kind", label: "The file holds", options: optionsOf(importableKinds()) });
  const input = h("input", { type: "file", accept: ".xlsx,.ods,.csv,.tsv,.txt,text/csv" });
  const hint = h("span", {}, columnsHint(kind.read()));
  const fields = h("div", { class: "form", tabindex: -1 });
  const inputs = h(
    "fieldset",
    "form",
    kind.element,
    labelled({ name: "file", label: "Workbook or CSV file", hint }, input),
    buttonRow(button("Download a sample", () => downloadSample(kind.read()), { icon: "download" })),
    fields,
  );
  const status = h("div", { class: "import-status", role: "status", tabindex: -1 });
  const details = h("div", "stack");

  /** @type {Upload | undefined} */
  let current;
  let serial = 0;
  let queue = Promise.resolve();

  /** @param {ReportView} outcome */
  function display(outcome) {
    const hadFocus = details.contains(document.activeElement);
    setChildren(status, outcome.status);
    setChildren(details, outcome.details);
    details.style.minHeight = "";
    if (hadFocus) status.focus();
    // Not while an option has the focus, since scrolling would move it from under the pointer.
    else if (outcome.details && !fields.contains(document.activeElement)) status.scrollIntoView({ block: "nearest" });
  }

  /**
   * Sends one request at a time, and skips those that have been superseded.
   * @param {Upload} upload
   * @param {boolean} dryRun
   */
  function enqueue(upload, dryRun) {
    current = upload;
    const progress = progressBar(dryRun ? "Checking every row…" : "Writing every row…");
    const height = details.offsetHeight;
    display({ status: progress.element });
    // Keeps the height, so that the page does not scroll while loading.
    details.style.minHeight = `${height}px`;
    inputs.disabled = !dryRun;
    queue = queue.then(() => (upload === current ? send(upload, dryRun, progress.set) : undefined));
  }

  /**
   * @param {Upload} upload
   * @param {boolean} dryRun
   * @param {(fraction: number) => void} onProgress
   */
  async function send(upload, dryRun, onProgress) {
    try {
      const options = { dryRun, key: dryRun ? undefined : upload.key, onProgress };
      const report = await uploadSheet(upload.kind, await upload.file.read(), upload.importOptions, options);
      if (upload !== current) return;
      if (dryRun) {
        offerChoices(upload, report.outline);
        display(preview(upload, report, { changeOptions, proceed: () => enqueue(upload, false) }));
      } else {
        forgetFile();
        display(receipt(upload, report));
        emitChange({ isFromThisTab: true });
      }
    } catch (error) {
      if (upload !== current) return;
      const outline = error instanceof ApiError && error.problem.outline;
      const importOptions = outline ? withoutStaleChoices(upload.importOptions, outline) : upload.importOptions;
      if (importOptions !== upload.importOptions) return enqueue({ ...upload, importOptions, key: randomKey() }, true);
      if (outline) offerChoices(upload, outline);
      display(
        refusal(upload, error, {
          changeOptions,
          retry: () => enqueue(upload, dryRun),
          chooseAgain: () => input.click(),
        }),
      );
    }
    inputs.disabled = false;
  }

  /**
   * @param {Upload} upload
   * @param {Outline} outline
   */
  function offerChoices(upload, outline) {
    for (const { heading } of outline.headings.filter(isIgnored)) {
      if (!upload.importOptions.columns?.has(heading)) upload.unknown.add(heading);
    }
    show(
      fields,
      optionFields(upload, outline, { changeOptions, isExpanded: Boolean(fields.querySelector("details[open]")) }),
    );
    // A select that has been touched no longer follows its options' attributes.
    for (const select of fields.querySelectorAll("select")) {
      select.selectedIndex = Math.max(
        0,
        [...select.options].findIndex((option) => option.defaultSelected),
      );
    }
  }

  /** @param {ImportOptions} change */
  function changeOptions(change) {
    if (current)
      enqueue({ ...current, importOptions: mergeOptions(current.importOptions, change), key: randomKey() }, true);
  }

  function forgetFile() {
    current = undefined;
    input.value = "";
    setChildren(fields);
  }

  /**
   * @param {Upload["file"]} file
   * @param {ImportOptions} importOptions
   */
  function start(file, importOptions) {
    const unknown = new Set([...(current?.unknown ?? [])].filter((heading) => importOptions.columns?.has(heading)));
    setChildren(fields);
    enqueue({ serial: ++serial, kind: kind.read(), file, importOptions, unknown, key: randomKey() }, true);
  }

  kind.element.addEventListener("change", () => {
    hint.textContent = columnsHint(kind.read());
    if (current) start(current.file, { sheet: current.importOptions.sheet, charset: current.importOptions.charset });
    else display({ status: null });
  });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (!file) return;
    // A corrected file has the same sheets and headings, but may have been saved in another encoding.
    const { sheet, columns, defaults } = file.name === current?.file.name ? current.importOptions : {};
    start(chosenFile(file), { sheet, columns, defaults });
  });
  // Otherwise choosing the same file again, after correcting it, would fire no change event.
  input.addEventListener("click", () => (input.value = ""));

  return h(
    "div",
    "stack",
    h("p", "soft", "You see what would change before anything does. An import is all or nothing."),
    inputs,
    status,
    details,
  );
}

/** @param {string} afterUpload */
function progressBar(afterUpload) {
  const bar = h("progress", { value: 0 });
  const text = h("span", {}, "Uploading…");
  return {
    element: h("label", "progress", text, bar),
    /** @param {number} fraction */
    set(fraction) {
      bar.value = fraction;
      if (fraction < 1) return;
      text.textContent = afterUpload;
      bar.removeAttribute("value");
    },
  };
}
