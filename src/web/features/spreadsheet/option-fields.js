// Fields for the options with which a file is read.

import { capitalised, count, quoted } from "../../core/format/text.js";
import { h } from "../../ui/dom.js";
import { checkField, selectField, textField } from "../../ui/form/fields.js";
import { askableColumns, columnChoices, columnText } from "./columns.js";
import { likelyEncodings } from "./encodings.js";

/** @import { Outline } from "../../core/api/types.js" */
/** @import { Upload } from "./importer.js" */
/** @import { ImportOptions } from "./requests.js" */

const SWITCHES = /** @type {const} */ ([
  ["matchesIds", "Match hunters on the id column", "A row with a hunter’s id and another username renames them."],
  ["ignoresIds", "Ignore the id column", "A row with a new username makes a new hunter, whatever its id."],
  ["setsProgress", "Replace what was played with the file’s values", "The preview lists each old and new value."],
  ["recreatesDeleted", "Create what was deleted anew", "Each starts with what its row gives it."],
  ["setsMoney", "Bring purses to the file’s amounts", "Each difference is entered in the ledger as an award."],
]);

/**
 * @param {Upload} upload
 * @param {Outline} outline What the server found in the file.
 * @param {{ changeOptions: (change: ImportOptions) => void, isExpanded: boolean }} form
 */
export function optionFields({ kind, importOptions, file, serial, unknown }, outline, { changeOptions, isExpanded }) {
  /**
   * @param {unknown[]} key A redraw keeps the field, with its focus, for as long as this stays the same.
   * @param {{ element: HTMLElement }} field
   * @param {(control: HTMLInputElement) => ImportOptions} changeOf
   */
  function bindOption(key, { element }, changeOf) {
    element.dataset.key = JSON.stringify([serial, ...key]);
    element.onchange = ({ target }) => changeOptions(changeOf(/** @type {HTMLInputElement} */ (target)));
    return element;
  }

  const sheet =
    outline.sheets.length > 1 && bindOption(["sheet"], sheetField(outline), ({ value }) => ({ sheet: value }));
  const encoding =
    importOptions.charset &&
    bindOption(["charset"], encodingField(importOptions.charset, file.bytes()), ({ value }) => ({ charset: value }));

  /** @param {string} column */
  function defaultField(column) {
    const spec = {
      name: "defaults",
      label: capitalised(columnText(kind, column)),
      value: importOptions.defaults?.get(column),
    };
    const choices = columnChoices(column);
    const field = choices ? selectField({ ...spec, options: [["", "Choose…"], ...choices] }) : textField(spec);
    return bindOption(["default", column], field, ({ value }) => ({ defaults: new Map([[column, value]]) }));
  }
  const missing = [...new Set([...(importOptions.defaults?.keys() ?? []), ...askableColumns(outline)])].sort();

  /** @param {Outline["headings"][number]} found */
  function headingField({ heading, column }) {
    const value = importOptions.columns?.get(heading) ?? column ?? "";
    const field = selectField({ name: "columns", label: `Column ${quoted(heading)}`, options: meanings(value), value });
    return bindOption([outline.sheet, heading], field, (select) => ({ columns: new Map([[heading, select.value]]) }));
  }
  /**
   * @param {string} chosen
   * @returns {[string, string][]}
   */
  function meanings(chosen) {
    const columns = new Map([...outline.columns, chosen].filter(Boolean).map((name) => [columnText(kind, name), name]));
    return [["ignore it", ""], ...columns].map(([text = "", name = ""]) => [name, capitalised(text)]);
  }

  const headings = [...new Map(outline.headings.map((found) => [found.heading, found])).values()];
  const asked = headings.filter(({ heading }) => unknown.has(heading));
  const known = headings.filter(({ heading, read_only: isReadOnly }) => !unknown.has(heading) && !isReadOnly);
  return [
    (sheet || encoding) && h("div", { class: "field-grid", "data-key": "source" }, sheet, encoding),
    asked.length > 0 &&
      h(
        "fieldset",
        { "data-key": "unknown" },
        h("legend", {}, "What do these headings mean?"),
        h("div", "field-grid headings", asked.map(headingField)),
      ),
    missing.length > 0 &&
      h(
        "fieldset",
        { "data-key": "defaults" },
        h("legend", {}, "What should new rows get where the file says nothing?"),
        h("div", "field-grid headings", missing.map(defaultField)),
      ),
    known.length > 0 &&
      h(
        "details",
        { class: "collapsible", open: isExpanded },
        h("summary", {}, `${count(known.length, "heading")} recognised`),
        h("div", "field-grid headings", known.map(headingField)),
      ),
    ...SWITCHES.filter(([name]) => importOptions[name]).map(([name, label, hint]) =>
      bindOption([name], checkField({ name, label, hint, value: true }), ({ checked }) => ({ [name]: checked })),
    ),
  ];
}

/** @param {Outline} outline */
function sheetField({ sheets, sheet }) {
  return selectField({ name: "sheet", label: "Sheet", options: sheets.map((name) => [name, name]), value: sheet });
}

/**
 * @param {string} chosen
 * @param {Uint8Array} bytes
 */
function encodingField(chosen, bytes) {
  return selectField({
    name: "charset",
    label: "Spelling",
    options: likelyEncodings(bytes).map(({ charset, script, spelling }) => [charset, `${spelling} · ${script}`]),
    value: chosen,
  });
}

/**
 * Meanings and defaults add to those already given, unless the sheet changes.
 * @param {ImportOptions} importOptions
 * @param {ImportOptions} change
 * @returns {ImportOptions}
 */
export function mergeOptions(importOptions, change) {
  const columns = change.sheet ? undefined : new Map([...(importOptions.columns ?? []), ...(change.columns ?? [])]);
  const defaults = change.sheet ? undefined : new Map([...(importOptions.defaults ?? []), ...(change.defaults ?? [])]);
  return { ...importOptions, ...change, columns, defaults };
}

/**
 * Drops the options that name a sheet or heading which the file no longer has, since no field could undo them.
 * @param {ImportOptions} importOptions
 * @param {Outline} outline
 * @returns {ImportOptions} The same one, if there are none.
 */
export function withoutStaleChoices(importOptions, { sheets, headings }) {
  const { sheet, columns = new Map() } = importOptions;
  if (sheet && !sheets.includes(sheet)) return { ...importOptions, sheet: undefined };
  const kept = [...columns].filter(([chosen]) => headings.some(({ heading }) => heading === chosen));
  return kept.length < columns.size ? { ...importOptions, columns: new Map(kept) } : importOptions;
}
