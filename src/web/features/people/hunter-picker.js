import { api } from "../../core/api/client.js";
import { powerText } from "../../core/format/terms.js";
import { isolated } from "../../core/format/text.js";
import { pickerField } from "../../ui/form/picker-field.js";
import { picker } from "../../ui/picker.js";
import { rankSeal } from "../../ui/rank-seal.js";

/** @import { Card, Hunter } from "../../core/api/types.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Spec } from "../../ui/form/fields.js" */
/** @import { Row } from "../../ui/layout.js" */
/** @import { Search } from "../../ui/picker.js" */

/** @type {Search<Card>} */
export const MEMBER_SEARCH = {
  label: "Find a hunter",
  follows: /^hunter\./,
  hasRankFilter: false,
  load: ({ q, cursor }) => api.get("/members", { query: { q, cursor, limit: 4 } }),
};

/** @param {Spec & { most: number, except: number | null }} spec */
export function huntersField({ except, ...spec }) {
  return pickerField(spec, MEMBER_SEARCH, memberRow, (card) => card.id !== except);
}

/** @param {Card} card */
export function memberRow({ id, rank, name, power }) {
  return { key: id, lead: rankSeal(rank, "small"), title: name, detail: powerText(power) };
}

/** @param {{ freeOnly?: boolean, action: (hunter: Hunter) => Child }} options */
export function hunterPicker({ freeOnly, action }) {
  return picker({
    label: freeOnly ? "Find a hunter in no party" : "Find a hunter",
    follows: /^(hunter|party)\./,
    load: (query) => api.get("/hunters", { query: { ...query, in_party: freeOnly ? false : undefined } }),
    describe: (hunter) => hunterRow(hunter, action(hunter), freeOnly ? undefined : hunter.party?.name),
  });
}

/**
 * @param {Hunter} hunter
 * @param {Child} end
 * @param {string} [partyName]
 * @returns {Row}
 */
export function hunterRow({ id, rank, name, username, power }, end, partyName) {
  const detail = [`${isolated(username)} · ${powerText(power)}`, partyName && ` · ${isolated(partyName)}`];
  return { key: id, lead: rankSeal(rank, "small"), title: name, detail, end };
}
