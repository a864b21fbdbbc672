// The rulebook's profile fields: showing them, and asking for them.

import { isolated } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { h } from "../../ui/dom.js";
import { selectField, textField } from "../../ui/form/fields.js";
import { outsideLink } from "../../ui/layout.js";

/** @import { Hunter, ProfileField } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */

/** @typedef {Hunter["profile"]} Profile */

/** @param {Profile} profile */
function filledFields(profile) {
  return (rulebook().characters?.fields ?? []).flatMap((field) => {
    const value = valueOf(profile, field);
    return value ? [{ ...field, value }] : [];
  });
}

/**
 * @param {Profile} profile
 * @param {ProfileField} field Its key may be that of a property which every object has.
 */
function valueOf(profile, { key }) {
  return Object.hasOwn(profile, key) ? profile[key] : undefined;
}

/**
 * @param {string} href
 * @param {string} text
 */
function profileLink(href, text) {
  // While a change of rulebook is on its way, a text may be taken for a link.
  const isWeb = /^https?:\/\//i.test(href) && URL.canParse(href);
  return isWeb ? outsideLink(href, text) : isolated(href);
}

/**
 * @param {Profile} profile
 * @returns {[string, Child][]}
 */
export function profileFacts(profile) {
  return filledFields(profile).map(({ label, kind, value }) => [
    label,
    kind === "link" && URL.canParse(value) ? profileLink(value, new URL(value).host) : value,
  ]);
}

/**
 * For a row: the values alone, and each link under its label.
 * @param {Profile} profile
 */
export function profileLine(profile) {
  const parts = filledFields(profile).map(({ label, kind, value }, index) => [
    index > 0 && " · ",
    kind === "link" ? profileLink(value, label) : h("span", { title: label }, isolated(value)),
  ]);
  return parts.length > 0 && h("p", {}, parts);
}

/** @param {Profile} [profile] */
export function profileFields(profile = {}) {
  const inputs = (rulebook().characters?.fields ?? []).map((field) => ({
    key: field.key,
    ...inputOf(field, valueOf(profile, field)),
  }));
  return {
    content: inputs.map(({ element }) => element),
    read: () => Object.fromEntries(inputs.map(({ key, read }) => [key, read().trim() || null])),
  };
}

/**
 * @param {ProfileField} field
 * @param {string} [value]
 */
function inputOf({ key, label, kind, choices }, value) {
  const spec = { name: `profile.${key}`, label, value };
  if (kind === "text") return textField(spec);
  if (kind === "link") return textField({ ...spec, attributes: { inputmode: "url", placeholder: "https://" } });
  // A value stays on offer after its choice was renamed.
  const offered = [...new Set([...(choices ?? []), ...(value ? [value] : [])])];
  return selectField({ ...spec, options: ["", ...offered].map((choice) => [choice, choice || "Not chosen"]) });
}
