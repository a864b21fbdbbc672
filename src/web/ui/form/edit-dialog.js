// Edit dialogs send only the changed fields, and report a conflict only if someone else changed one of those.

import { isSame, MAX_TRIES, STALE } from "../../core/api/conditional-write.js";
import { ApiError, hasCode } from "../../core/api/problem.js";
import { moneyText } from "../../core/format/money.js";
import { powerWord, renownWord } from "../../core/format/terms.js";
import { numberText, quoted } from "../../core/format/text.js";
import { dateTimeText, durationText } from "../../core/format/time.js";
import { formDialog } from "../dialog.js";

/** @import { Tagged } from "../../core/api/conditional-write.js" */
/** @import { Child } from "../dom.js" */

/** @typedef {Record<string, any>} Values */
/** @typedef {Record<string, (now: Values) => string>} ConflictTexts By field name, where the default text does not fit. */

// The API changes these part by part, and replaces any other object whole.
const GROUPS = ["master", "inventory", "profile"];

/**
 * @template {Values} Resource
 * @template {Values} Body
 * @param {string} title
 * @param {object} edit
 * @param {Tagged<Resource>} edit.opened
 * @param {() => Promise<Tagged<Resource>>} edit.reread
 * @param {() => Body} edit.read The whole form, under the resource's own names.
 * @param {(changes: Partial<Body>, etag: string | undefined) => Promise<string>} edit.save
 * @param {(resource: Resource) => Values} [edit.valuesOf] For a resource that is not shaped like the form.
 * @param {ConflictTexts} [edit.conflictTexts]
 * @param {Child} edit.content
 * @param {() => void} [edit.preview]
 * @param {boolean} [edit.wide]
 */
export function editDialog(
  title,
  { opened, reread, read, save, valuesOf = (resource) => resource, conflictTexts = {}, ...layout },
) {
  const untouched = read();
  let known = opened;

  async function submit() {
    const changes = changesBetween(untouched, read());
    if (!Object.keys(changes).length) return "Nothing was changed.";
    for (let tries = 1; ; tries++) {
      try {
        return await save(/** @type {Partial<Body>} */ (changes), known.etag);
      } catch (error) {
        if (!hasCode(error, STALE) || tries === MAX_TRIES) throw error;
      }
      const before = valuesOf(known.value);
      known = await reread();
      const moved = conflicts(changes, before, valuesOf(known.value), conflictTexts);
      if (!moved.length) continue;
      const advice = "What you entered is kept: save again to put it in place of that.";
      throw new ApiError(412, {
        code: STALE,
        detail: `This has changed since you opened it: ${moved.join("; ")}. ${advice}`,
      });
    }
  }
  formDialog(title, { ...layout, submitLabel: "Save changes", submit });
}

/**
 * @param {Values} before
 * @param {Values} after
 * @returns {Values}
 */
function changesBetween(before, after) {
  return Object.fromEntries(
    Object.entries(after)
      .filter(([name, value]) => !isSame(value, before[name]))
      .map(([name, value]) => [name, GROUPS.includes(name) ? changesBetween(before[name], value) : value]),
  );
}

/**
 * Describes each edited field to which someone else has meanwhile given a different value.
 * @param {Values} changes
 * @param {Values} before
 * @param {Values} now
 * @param {ConflictTexts} texts
 * @param {string} [group]
 * @returns {string[]}
 */
function conflicts(changes, before, now, texts, group = "") {
  return Object.entries(changes).flatMap(([name, wanted]) => {
    if (GROUPS.includes(name)) return conflicts(wanted, before[name], now[name], texts, `${name} `);
    if (isSame(before[name], now[name]) || isSame(wanted, now[name])) return [];
    if (texts[name]) return texts[name](now);
    const label =
      {
        power: powerWord(),
        renown: renownWord(),
        starts_at: "the start",
        opens_at: "the opening",
        closes_at: "the closing",
      }[name] ?? name.replace(/_(coppers|seconds)$/, "").replaceAll("_", " ");
    return `${group}${label} is now ${valueText(name, now[name])}`;
  });
}

/**
 * @param {string} name
 * @param {any} value
 */
function valueText(name, value) {
  if (value === null || value === undefined) return "blank";
  if (name.endsWith("_coppers")) return moneyText(value);
  if (name.endsWith("_seconds")) return durationText(value, 4);
  if (name.endsWith("_at")) return dateTimeText(value);
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value === "number") return numberText(value);
  if (typeof value === "string") return quoted(value);
  return `another ${quoted(value.name)}`;
}
