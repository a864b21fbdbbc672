import { api } from "../../core/api/client.js";
import { nullOn } from "../../core/api/problem.js";
import { may } from "../../core/auth/current-user.js";
import { totalPowerText } from "../../core/format/terms.js";
import { count, isolated, listed } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { rows } from "../../ui/layout.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { questTerms } from "./if-unchanged.js";
import { take } from "./take.js";

/** @import { Member, PartySuggestion, Quest } from "../../core/api/types.js" */

/** @typedef {Awaited<ReturnType<typeof loadSuggestions>>} Suggestions */

const BAND_NAMES = ["Company", "Band", "Fellowship", "Vanguard"];
const PARTIES_SHOWN = 5;

/** @param {number} id The quest. */
export async function loadSuggestions(id) {
  const [existing, { items: possible }] = await Promise.all([
    api.get("/parties", { query: { able_to_take: id, limit: PARTIES_SHOWN } }),
    api.get("/quests/{id}/party-suggestions", { path: { id } }),
  ]);
  const usernames = await namesakesAmong([...existing.items, ...possible].flatMap((party) => party.members));
  return { existing, possible, usernames };
}

/**
 * The usernames, by id, of those who share a name with another.
 * @param {Member[]} members
 * @returns {Promise<Record<number, string>>}
 */
async function namesakesAmong(members) {
  const namesakes = members.filter(({ id, name }) => members.some((other) => other.name === name && other.id !== id));
  const ids = [...new Set(namesakes.map((member) => member.id))];
  const hunters = await Promise.all(ids.map((id) => api.get("/hunters/{id}", { path: { id } })));
  return Object.fromEntries(hunters.map((hunter) => [hunter.id, hunter.username]));
}

/**
 * @param {Quest} quest
 * @param {Suggestions} suggestions
 * @param {() => void} [onChosen]
 */
export function suggestionList(quest, { existing, possible, usernames }, onChosen) {
  if (!existing.items.length && !possible.length) {
    return empty(
      "party",
      "No party to suggest",
      "No party fits this quest, and the hunters in none cannot make one that does.",
    );
  }
  const namesOf = (/** @type {Member[]} */ members) =>
    listed(
      members.map(({ name }) => name),
      members.map(({ id }) => usernames[id]),
    );

  const ready = rows(existing.items, (party) => ({
    key: party.id,
    title: party.name,
    detail: `${namesOf(party.members)} · ${totalPowerText(party.power)}`,
    end:
      may("act") &&
      button("Send party", () => take(quest, "party", party.members[0]?.id).then(onChosen), {
        about: party.name,
        terms: [questTerms(quest), party.members],
      }),
  }));
  const unformed = rows(possible, (suggestion) => ({
    key: suggestion.members.map((member) => member.id).join(),
    title: namesOf(suggestion.members),
    detail: [
      `${count(suggestion.members.length, "hunter")} · ${totalPowerText(suggestion.power)} · `,
      coins(suggestion.share_coppers),
      " each",
    ],
    end:
      may("roster") &&
      button("Form party", () => formSuggested(suggestion).then(onChosen), { about: namesOf(suggestion.members) }),
  }));
  return [
    existing.items.length > 0 &&
      h(
        "div",
        { "data-key": "existing" },
        h("p", "soft", "Ready to go"),
        ready,
        existing.next_cursor && h("p", "hint", "And more."),
      ),
    possible.length > 0 && h("div", { "data-key": "possible" }, h("p", "soft", "Could be formed"), unformed),
  ];
}

/**
 * Names the party after its strongest member, so that one click is enough.
 * @param {PartySuggestion} suggestion
 */
async function formSuggested({ members }) {
  const [leader] = [...members].sort((a, b) => b.power - a.power);
  const firstName = [...(leader?.name.split(/\s/)[0] ?? "")].slice(0, 60).join("");
  const ids = members.map((member) => member.id);
  const create = (/** @type {string} */ band) =>
    api.post("/parties", { body: { name: `${firstName}’s ${band}`, member_ids: ids } });
  let party = null;
  for (const band of BAND_NAMES) party ??= await create(band).catch(nullOn("name_taken"));
  party ??= await create(`Company ${Date.now()}`);
  toast(`${isolated(party.name)} is formed.`);
}
