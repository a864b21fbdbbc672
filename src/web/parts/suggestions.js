import { api } from "../api/client.js";
import { nullOn } from "../api/problem.js";
import { count, listed } from "../game/words.js";
import { button } from "../ui/buttons.js";
import { rows } from "../ui/layout.js";
import { empty } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { coins } from "./coins.js";

/** @import { PartySuggestion } from "../api/types.js" */

const BAND_NAMES = ["Company", "Band", "Fellowship", "Vanguard"];

/** @param {number} id The quest. */
export async function loadSuggestions(id) {
  return (await api.get("/quests/{id}/party-suggestions", { path: { id } })).items;
}

/**
 * @param {PartySuggestion[]} suggestions
 * @param {() => void} [onChosen]
 */
export function suggestionList(suggestions, onChosen) {
  if (!suggestions.length) {
    return empty(
      "party",
      "No party to suggest",
      "The hunters who are in no party cannot make one that fits this quest.",
    );
  }
  return rows(suggestions, (suggestion) => {
    const names = listed(suggestion.members.map((member) => member.name));
    return {
      key: suggestion.members.map((member) => member.id).join(),
      title: names,
      detail: [
        `${count(suggestion.members.length, "hunter")} · ${suggestion.power} power · `,
        coins(suggestion.share_coppers),
        " each",
      ],
      end: button("Form party", () => formSuggested(suggestion).finally(onChosen), { about: names }),
    };
  });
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
  toast(`${party.name} is formed.`);
}
