import { api } from "../api/client.js";
import { icon } from "../art/icons.js";
import { seal } from "../art/seal.js";
import { leaveParty } from "../dialogs/offer.js";
import { hasShop } from "../game/items.js";
import { permissionsText } from "../game/permissions.js";
import { countsRenown, rulebook } from "../game/rulebook.js";
import { renownAt } from "../game/rules.js";
import { powerText, powerWord, rankTitle, renownText, renownWord } from "../game/terms.js";
import { byline, capitalised, figure, isolated } from "../game/words.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { buttonRow, facts, panel, rows } from "../ui/layout.js";
import { live } from "../ui/live.js";
import { paged } from "../ui/paged.js";
import { empty } from "../ui/states.js";
import { ago } from "./clock.js";
import { coins } from "./coins.js";
import { partyCard } from "./party-card.js";

/** @import { Hunter } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */

export const AFFECTS_MONEY =
  /^(money\.|quest\.completed|shop\.purchased|hunter\.|award\.|gift\.|spending\.|offer\.accepted)/;

/** @param {number} coppers */
export function hoard(coppers) {
  return h("p", "hoard", icon("purse"), coins(coppers));
}

/**
 * @param {number} id
 * @param {...Child} actions
 */
export function pursePanel(id, ...actions) {
  const balance = live({
    quiet: true,
    follows: AFFECTS_MONEY,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => hoard(hunter.money_coppers),
  });
  const ledger = paged({
    follows: AFFECTS_MONEY,
    load: (cursor) => api.get("/hunters/{id}/ledger", { path: { id }, query: { cursor, limit: 10 } }),
    empty: () =>
      empty(
        "book",
        "The ledger is blank",
        `Every reward${hasShop() ? ", purchase" : ""} and adjustment is written here.`,
      ),
    render: (entries) =>
      rows(entries, (entry) => ({
        key: entry.id,
        title: entry.memo || capitalised(entry.kind),
        detail: [
          capitalised(entry.kind),
          entry.other &&
            ` ${entry.kind === "trade" ? "with" : entry.amount_coppers < 0 ? "to" : "from"} ${isolated(entry.other.name)}`,
          " · ",
          ago(entry.created_at),
          byline(entry),
        ],
        end: h(
          "div",
          "amounts",
          coins(entry.amount_coppers, { signed: true }),
          h("small", "soft", "Balance ", coins(entry.balance_coppers)),
        ),
      })),
  });
  return panel("Purse and ledger", [balance.element, ledger.element], ...actions);
}

/**
 * @param {number} id
 * @param {...Child} actions
 */
export function profilePanel(id, ...actions) {
  const profile = live({
    follows: /^(hunter\.|award\.|quest\.completed)/,
    load: () => api.get("/hunters/{id}", { path: { id } }),
    render: (hunter) => [
      h(
        "div",
        "identity",
        seal(hunter.rank, "large"),
        h("div", {}, h("h3", {}, hunter.name), h("p", "soft", `${rankTitle(hunter.rank_name)} hunter`)),
      ),
      facts([
        ["Username", hunter.username],
        [capitalised(powerWord()), figure(hunter.power)],
        [capitalised(renownWord()), (countsRenown() || hunter.renown > 0) && figure(hunter.renown)],
        ["Gender", hunter.gender],
        ["Age", hunter.age],
        ["Officer", hunter.permissions.length > 0 && permissionsText(hunter.permissions)],
        ["Standing", hunter.retired && "Retired"],
      ]),
      growth(hunter),
    ],
  });
  return panel("Guild card", profile.element, ...actions);
}

/**
 * How far a hunter is on the way to the next power, in a guild where renown brings it.
 * @param {Hunter} hunter
 */
export function growth({ power, renown, next_power_at: goal }) {
  if (!rulebook().renown_for_power) return null;
  if (typeof goal !== "number") return h("p", "soft", `${capitalised(powerText(power))} is the highest there is.`);
  const start = renownAt(power);
  return h(
    "label",
    "progress growth",
    h("span", {}, h("strong", {}, renownText(goal - renown)), ` to ${powerText(power + 1)}`),
    h("progress", { value: renown - start, max: goal - start }),
  );
}

/**
 * @param {number} id The hunter.
 * @param {boolean} asMaster
 * @param {...Child} actions
 */
export function partyPanel(id, asMaster, ...actions) {
  const playersFormParties = rulebook().party.formed_by_players;
  const mayLeave = playersFormParties && !asMaster;
  const party = live({
    follows: /^(party|hunter)\./,
    async load() {
      const hunter = await api.get("/hunters/{id}", { path: { id } });
      return hunter.party && api.get("/parties/{id}", { path: { id: hunter.party.id } });
    },
    render: (found) =>
      found
        ? [
            ...partyCard(found, asMaster),
            mayLeave && buttonRow(button("Leave party", () => leaveParty(found.id, id), { icon: "door" })),
          ]
        : empty(
            "party",
            "In no party",
            playersFormParties ? "Members ask each other into one." : "The Guild Master forms parties.",
          ),
  });
  return panel("Party", party.element, ...actions);
}
