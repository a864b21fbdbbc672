import { api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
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

/** @type {Search<Card>} Only those who may read usernames can search by them. */
export const MEMBER_SEARCH = {
  label: "Find a hunter",
  follows: /^hunter\./,
  hasRankFilter: false,
  load({ q, cursor }) {
    const query = { q, cursor, limit: 4 };
    return may("read")
      ? api.get("/hunters", { query: { ...query, retired: false, suspended: false, pending: false } })
      : api.get("/members", { query });
  },
};

/** @type {Search<Card>} For an officer. It finds the retired too, whose past may need correcting. */
export const ROLL_SEARCH = {
  ...MEMBER_SEARCH,
  load: ({ q, cursor }) => api.get("/hunters", { query: { q, cursor, limit: 4 } }),
};

/** @param {Spec & { most: number, except: (id: number) => boolean, search?: Search<Card> }} spec */
export function huntersField({ except, search = MEMBER_SEARCH, ...spec }) {
  return pickerField(spec, search, memberRow, (card) => !except(card.id));
}

/** @param {Card} card */
export function memberRow(card) {
  return { key: card.id, lead: rankSeal(card.rank, "small"), title: card.name, detail: memberDetail(card) };
}

/**
 * What tells namesakes apart.
 * @param {Card & { username?: string, retired?: boolean }} card
 */
export function memberDetail({ id, username, power, party, retired }) {
  const parts = [
    retired && "Retired",
    username && isolated(username),
    powerText(power),
    party && isolated(party.name),
    memberNumber(id),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {number} id Unlike a username, every member may know it. */
export function memberNumber(id) {
  return `member ${id}`;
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
