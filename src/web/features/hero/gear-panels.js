import { api, getTagged } from "../../core/api/client.js";
import { writeIfUnchanged } from "../../core/api/conditional-write.js";
import { mayReward, mayUseHeroAndGear } from "../../core/auth/current-user.js";
import { capitalised, numberText, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { columns, facts, link, panel, rows, tag } from "../../ui/layout.js";
import { lazyAction } from "../../ui/lazy-action.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { armourStand } from "./armour-stand.js";
import { pieceStats, SLOTS, wornIn } from "./gear.js";

/** @import { CharacterGear, Piece, Slot } from "../../core/api/types.js" */

const discardGear = lazyAction(() => import("./gear-dialogs.js"), "discardGear");
const grantGear = lazyAction(() => import("./gear-dialogs.js"), "grantGear");

const AFFECTS_GEAR = /^(gear\.|loadout\.|gift\.|offer\.accepted|shop\.purchased)/;

/**
 * @param {number} id The hunter.
 * @param {boolean} asOfficer
 */
export function gearPanels(id, asOfficer) {
  const loadLoadout = () => api.get("/hunters/{id}/loadout", { path: { id } });
  const worn = live({ follows: AFFECTS_GEAR, load: loadLoadout, render: (loadout) => figureWithSlots(id, loadout) });
  const owned = paged({
    follows: AFFECTS_GEAR,
    async load(cursor) {
      const [page, loadout] = await Promise.all([
        api.get("/hunters/{id}/gear", { path: { id }, query: { cursor, limit: 10 } }),
        loadLoadout(),
      ]);
      return {
        ...page,
        items: page.items.map((piece) => ({ piece, isWorn: wornIn(loadout, piece.slot)?.id === piece.id })),
      };
    },
    empty: () => empty("head", "No gear yet", !asOfficer && link("#/shop", "See what the shop has")),
    render: (items) => rows(items, ({ piece, isWorn }) => ownedRow(id, piece, isWorn)),
  });
  const grant = asOfficer && mayReward(id) && button("Grant gear", () => grantGear(id), { icon: "plus" });
  return columns(panel("Worn", worn.element), panel("Owned", owned.element, grant), "wide-first");
}

/**
 * @param {number} id
 * @param {CharacterGear} loadout
 */
function figureWithSlots(id, loadout) {
  const slotCard = (/** @type {Slot} */ slot) => {
    const piece = wornIn(loadout, slot);
    return h(
      "div",
      {
        class: piece ? "slot filled" : "slot",
        "data-slot": slot,
        role: "group",
        "aria-label": `${capitalised(slot)} slot`,
      },
      h("p", "slot-name", icon(slot), slot),
      piece
        ? [
            h("strong", {}, piece.name),
            h("p", "soft", pieceStats(piece)),
            mayUseHeroAndGear(id) &&
              button("Take off", () => takeOff(id, piece), {
                tone: "bare",
                icon: "cross",
                about: piece.name,
                terms: piece.id,
              }),
          ]
        : h("p", "soft", "Empty"),
    );
  };
  const { defense, stamina_decrease: stamina, speed_increase: speed } = loadout.totals;
  return [
    h(
      "div",
      "loadout",
      armourStand((slot) => wornIn(loadout, slot) !== null),
      SLOTS.map(slotCard),
    ),
    facts(
      [
        ["Defense", numberText(defense)],
        ["Stamina", stamina ? `−${stamina}` : "0"],
        ["Speed", `+${speed.toFixed(1)}`],
      ],
      "figures",
    ),
  ];
}

/**
 * @param {number} id
 * @param {Piece} piece
 */
function takeOff(id, piece) {
  return writeIfUnchanged(piece, {
    read: () => getTagged("/hunters/{id}/loadout", id),
    describeChange: (now) =>
      (now && wornIn(now, piece.slot)?.id) !== piece.id && `${quoted(piece.name)} is no longer worn`,
    write: (etag) => api.delete("/hunters/{id}/loadout/{slot}", { path: { id, slot: piece.slot }, etag }),
  });
}

/**
 * @param {number} id
 * @param {Piece} piece
 * @param {boolean} isWorn
 */
function ownedRow(id, piece, isWorn) {
  const wear = () =>
    api.put("/hunters/{id}/loadout/{slot}", { path: { id, slot: piece.slot }, body: { gear_id: piece.id } });
  async function toggleShown() {
    await api.patch("/hunters/{id}/gear/{gear_id}", { path: { id, gear_id: piece.id }, body: { shown: !piece.shown } });
    toast(
      `Other members can ${piece.shown ? "no longer see" : "now see, and ask in a trade for,"} ${quoted(piece.name)}.`,
    );
  }
  return {
    key: piece.id,
    lead: icon(piece.slot),
    title: piece.name,
    detail: `${capitalised(piece.slot)} · ${pieceStats(piece)}${piece.shown ? " · shown for trade" : ""}`,
    end: [
      mayUseHeroAndGear(id) &&
        (rulebook().gifts || piece.shown) &&
        button(piece.shown ? "Hide" : "Show for trade", toggleShown, { about: piece.name }),
      isWorn ? tag("Worn", "good") : mayUseHeroAndGear(id) && button("Wear", wear, { about: piece.name }),
      mayUseHeroAndGear(id) &&
        button("Discard", () => discardGear(id, piece), { tone: "bare", icon: "trash", about: piece.name }),
    ],
  };
}
