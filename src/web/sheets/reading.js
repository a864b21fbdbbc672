// What an organiser can say about how their file is to be read.

import { capitalised, count, quoted } from "../game/words.js";
import { h } from "../ui/dom.js";
import { checkField, selectField } from "../ui/fields.js";
import { columnText } from "./columns.js";
import { encodingOptions } from "./encodings.js";

/** @import { Reading } from "../api/files.js" */
/** @import { Outline } from "../api/types.js" */
/** @import { Upload } from "./importer.js" */

const SWITCHES = /** @type {const} */ ([
  ["matchesIds", "Match hunters on the id column", "A row with a hunter’s id and another username renames them."],
  ["setsMoney", "Bring purses to the file’s amounts", "Each difference is entered in the ledger as an award."],
]);

/**
 * @param {Upload} upload
 * @param {Outline} outline What the server found in the file.
 * @param {{ amend: (change: Reading) => void, isUnfolded: boolean }} form
 */
export function readingFields({ kind, reading, file, serial, unknown }, outline, { amend, isUnfolded }) {
  /**
   * @param {unknown[]} key A redraw keeps the field, with its focus, for as long as this stays the same.
   * @param {{ element: HTMLElement }} field
   * @param {(control: HTMLInputElement) => Reading} changeOf
   */
  function amending(key, { element }, changeOf) {
    element.dataset.key = JSON.stringify([serial, ...key]);
    element.onchange = ({ target }) => amend(changeOf(/** @type {HTMLInputElement} */ (target)));
    return element;
  }

  const sheet =
    outline.sheets.length > 1 && amending(["sheet"], sheetField(outline), ({ value }) => ({ sheet: value }));
  const encoding =
    outline.sheets.length === 0 &&
    amending(["charset"], encodingField(reading, outline, file.bytes()), ({ value }) => ({ charset: value }));

  /** @param {Outline["headings"][number]} found */
  function headingField({ heading, column }) {
    const value = reading.columns?.get(heading) ?? column ?? "";
    const field = selectField({ name: "columns", label: `Column ${quoted(heading)}`, options: meanings(value), value });
    return amending([outline.sheet, heading], field, (select) => ({ columns: new Map([[heading, select.value]]) }));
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
    known.length > 0 &&
      h(
        "details",
        { class: "fold", open: isUnfolded },
        h("summary", {}, `${count(known.length, "heading")} recognised`),
        h("div", "field-grid headings", known.map(headingField)),
      ),
    ...SWITCHES.filter(([name]) => reading[name]).map(([name, label, hint]) =>
      amending([name], checkField({ name, label, hint, value: true }), ({ checked }) => ({ [name]: checked })),
    ),
  ];
}

/** @param {Outline} outline */
function sheetField({ sheets, sheet }) {
  return selectField({ name: "sheet", label: "Sheet", options: sheets.map((name) => [name, name]), value: sheet });
}

/**
 * @param {Reading} reading
 * @param {Outline} outline
 * @param {Uint8Array} bytes
 */
function encodingField({ charset }, { encoding }, bytes) {
  return selectField({
    name: "charset",
    label: "Encoding",
    options: [["", charset || !encoding ? "Automatic" : `Automatic (${encoding})`], ...encodingOptions(bytes)],
    value: charset,
    hint: charset && encoding && encoding !== charset && `The file says that it is ${encoding}, and is read so.`,
  });
}

/**
 * Meanings add to those already given, unless the sheet changes.
 * @param {Reading} reading
 * @param {Reading} change
 * @returns {Reading}
 */
export function amended(reading, change) {
  const columns = change.sheet ? undefined : new Map([...(reading.columns ?? []), ...(change.columns ?? [])]);
  return { ...reading, ...change, columns };
}

/**
 * Without the choices that name a sheet or a heading which the file no longer has, since no field could undo them.
 * @param {Reading} reading
 * @param {Outline} outline
 * @returns {Reading} The same one, if there are none.
 */
export function withoutStaleChoices(reading, { sheets, headings }) {
  const { sheet, columns = new Map() } = reading;
  if (sheet && !sheets.includes(sheet)) return { ...reading, sheet: undefined };
  const kept = [...columns].filter(([chosen]) => headings.some(({ heading }) => heading === chosen));
  return kept.length < columns.size ? { ...reading, columns: new Map(kept) } : reading;
}
