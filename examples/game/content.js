// What the game has: items, quests and shop listings. They refer to each other by external ids.

import { external } from "guildhall-client";

/** @import { Schemas } from "guildhall-client" */

const DAY_MS = 24 * 60 * 60 * 1000;

/** @type {(item: string, quantity?: number) => { item_id: string, quantity: number }} */
export const stack = (item, quantity = 1) => ({ item_id: external(item), quantity });

/** @type {Schemas["NewItem"][]} */
export const ITEMS = [
  { external_id: "gem", name: "Gems", currency: true, tradable: false },
  { external_id: "pelt", name: "Wolf pelt" },
  { external_id: "ore", name: "Iron ore" },
  { external_id: "herb", name: "Moonpetal" },
  { external_id: "sword", name: "Iron sword" },
  { external_id: "crown", name: "Troll crown" },
];

/**
 * @param {string} id
 * @param {string} title
 * @param {Partial<Schemas["NewQuest"]>} terms
 * @returns {Schemas["NewQuest"]}
 */
function quest(id, title, terms) {
  /** @type {Schemas["NewObjective"]} */
  const objective = { type: "custom", name: title, rank: "bronze" };
  return { external_id: id, title, objective, needs_review: false, reward_coppers: 10, renown: 20, ...terms };
}

/** @type {(repeat: Schemas["Repeat"], key: string, count: number) => Partial<Schemas["NewQuest"]>} */
const automatic = (repeat, key, count) => ({ automatic: true, repeat, tasks: [{ key, count }] });

/** @type {Schemas["NewQuest"][]} */
export const QUESTS = [
  // The tutorial is a chain.
  quest("tutorial-1", "Tutorial: hunt a wolf", automatic("once", "wolf", 1)),
  quest("tutorial-2", "Tutorial: mine ore", { ...automatic("once", "ore", 1), requires: [external("tutorial-1")] }),
  quest("tutorial-3", "Tutorial: forage", {
    ...automatic("once", "herb", 1),
    requires: [external("tutorial-2")],
    loot: [stack("gem", 3)],
  }),

  // Each daily counts toward a fourth, which has the streak.
  quest("daily-wolves", "Daily: three wolves", { ...automatic("day", "wolf", 3), counts_toward: "daily" }),
  quest("daily-ore", "Daily: three ore", { ...automatic("day", "ore", 3), counts_toward: "daily" }),
  quest("daily-herbs", "Daily: two moonpetals", { ...automatic("day", "herb", 2), counts_toward: "daily" }),
  quest("daily-bonus", "All three dailies", {
    ...automatic("day", "daily", 3),
    loot: [stack("gem", 2)],
    streak_bonus: [{ streak: 3, amount_coppers: 50, loot: [stack("gem", 10)] }],
  }),

  quest("wolfsbane", "Achievement: Wolfsbane", { ...automatic("once", "wolf", 10), loot: [stack("gem", 5)] }),
  quest("gift", "A gift for calling in", { repeat: "day", reward_coppers: 5, renown: 0 }),
];

/**
 * The event of this weekend or the next, from Saturday to Monday in UTC, and of those after it.
 * @param {number} count
 */
export function weekends(count) {
  const today = new Date(Date.now() - (Date.now() % DAY_MS));
  const firstMonday = today.getTime() + (7 - ((today.getUTCDay() + 6) % 7)) * DAY_MS;
  return Array.from({ length: count }, (_, week) => {
    const monday = firstMonday + week * 7 * DAY_MS;
    const opens = new Date(monday - 2 * DAY_MS).toISOString();
    return quest(`weekend-${opens.slice(0, 10)}`, "Weekend: troll hunt", {
      ...automatic("once", "troll", 2),
      opens_at: opens,
      closes_at: new Date(monday).toISOString(),
      loot: [stack("crown")],
    });
  });
}

/** @type {Schemas["NewShopItem"][]} */
export const LISTINGS = [
  // Crafting and selling are exchanges like any purchase.
  {
    external_id: "sword",
    ware: { kind: "item", item_id: external("sword") },
    price_items: [stack("ore", 3), stack("pelt")],
  },
  {
    external_id: "sell-pelt",
    ware: { kind: "bundle", name: "Sell a pelt", amount_coppers: 4 },
    price_items: [stack("pelt")],
  },
  {
    external_id: "chest",
    ware: {
      kind: "bundle",
      name: "Old chest",
      rolls: [
        { weight: 6, ...stack("herb", 3) },
        { weight: 3, ...stack("ore", 5) },
        { weight: 1, ...stack("crown") },
      ],
    },
    price_items: [stack("gem", 5)],
  },
  {
    external_id: "offer",
    ware: { kind: "bundle", name: "Daily offer", loot: [stack("gem", 2)] },
    price_coppers: 15,
    limit: { count: 1, per: "day" },
  },
];
