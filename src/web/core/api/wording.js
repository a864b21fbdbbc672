// The server words some errors for programmers, with ids, headers and field names. These are the screens' words for them.

import { PERMISSIONS } from "../auth/permissions.js";
import { capitalised } from "../format/text.js";

/** @import { Permission, Problem } from "./types.js" */

/** @type {Record<string, (detail: string, problem: Partial<Problem>) => string>} By error code. */
const WORDINGS = {
  not_found(detail) {
    if (/^Hunter \d+ has not signed up/.test(detail)) return "That hunter is no longer signed up.";
    const [, isOpen, kind] = /^There is no (open )?(.+?)(?: of this hunter's gear with id)? \d+\.$/.exec(detail) ?? [];
    return kind ? `That ${kind} is no longer ${isOpen ? "open" : "there"}.` : detail;
  },
  hunter_not_found: () => "That hunter is no longer in the guild.",
  forbidden: (detail) =>
    detail
      .replace(/(?<=the permission )"(\w+)"/, (word, /** @type {Permission} */ name) =>
        PERMISSIONS[name] ? `“${PERMISSIONS[name].label}”` : word,
      )
      .replace(/ (Send|Under) Act-As-Hunter.*| \("review".*\)/, ""),
  gear_not_owned: (detail) => detail.replace(/owns no piece of gear with id \d+/, "no longer owns one of those pieces"),
  external_id_taken: (detail) => detail.replace("external_id", "external id"),
  hero_exists: (detail) => detail.replace("Confirm with overwrite", "Use Replace hero"),
  unauthorized: () => "Your sign-in has ended. Sign in again.",
  precondition_failed: () => "This has changed meanwhile, so nothing was done. Look, then try again.",
  idempotency_key_in_use: () => "That is still being done. Wait a moment, then look.",
  validation_failed: (detail, { errors = [], outline }) => (!outline && errors.map(faultText).join(" ")) || detail,
};

/**
 * What a screen says of an error response.
 * @param {Partial<Problem>} problem
 */
export function screenDetail(problem) {
  const { code = "", detail } = problem;
  return detail && (WORDINGS[code]?.(detail, problem) ?? detail);
}

/**
 * A bad value as a sentence, for when no field of a form can show it.
 * @param {{ field?: string | null, message: string }} fault
 */
export function faultText({ field, message }) {
  const name = (field ?? "").replace(/[.[]\d+]?|_(ids?|coppers|seconds)\b|\bto_/g, "").replace(/[._]/g, " ");
  return capitalised(`${name} ${message}`.trim()).replace(/\.?$/, ".");
}
