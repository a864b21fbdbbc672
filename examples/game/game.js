// The game's rules. This is the part that runs on your server: it decides what happened, and Guildhall remembers it.

import { ApiError, external } from "guildhall-client";
import { stack } from "./content.js";

/** @import { Guildhall, Schemas } from "guildhall-client" */

export const HELP = "Commands: hunt, mine, forage, troll, gift, quests, bag, shop, buy WARE [COUNT], board.";

/**
 * Enrols a player on their first visit, and gives a function that answers their commands.
 * @param {Guildhall} server
 * @param {string} name Stands in for the id that your own sign-in would give.
 * @returns {Promise<(line: string) => Promise<string[]>>}
 */
export async function enter(server, name) {
  const externalId = `wolfwood:${name}`;
  const id = external(externalId);
  const player = server.as(id);
  await player.get("/hunters/{id}", { path: { id: "me" } }).catch((error) => {
    if (error.code !== "hunter_not_found") throw error;
    return server.post("/hunters", { body: { username: externalId, name, power: 1, external_id: externalId } });
  });

  /**
   * One report moves the counter, and pays each quest that it fills.
   * @param {string} story
   * @param {string} key
   * @param {string} [drop]
   */
  async function succeed(story, key, drop) {
    const report = await server.post("/progress", { body: { hunter_ids: [id], key, amount: 1 } });
    if (drop)
      await server.post("/awards", { body: { reason: story, awards: [{ hunter_id: id, loot: [stack(drop)] }] } });
    return [story, ...(report.automatic_payouts ?? []).flatMap(payoutLines)];
  }

  const bag = () => all(player.list("/hunters/{id}/items", { path: { id } }));

  /** @type {Record<string, (...words: string[]) => Promise<string[]>>} */
  const commands = {
    hunt: () => succeed("You kill a wolf, and take its pelt.", "wolf", "pelt"),
    mine: () => succeed("You dig out iron ore.", "ore", "ore"),
    forage: () => succeed("You pick a moonpetal.", "herb", "herb"),

    async troll() {
      const [sword, owned] = await Promise.all([player.get("/items/{id}", { path: { id: external("sword") } }), bag()]);
      const isArmed = owned.some((lot) => lot.item_id === sword.id);
      return isArmed ? succeed("You fell a troll.", "troll") : ["A troll laughs at your bare hands. Craft a sword."];
    },

    async gift() {
      const { quest } = await player.post("/quests/{id}/claim", { path: { id: external("gift") } });
      return [`You get ${quest.reward_text}.`];
    },

    async quests() {
      return (await all(player.list("/quests"))).flatMap(({ title, mine }) => {
        if (!mine) return [];
        const tasks = mine.tasks.map((task) => `${task.key} ${task.done}/${task.count}`);
        return `${title}: ${[mine.state, ...tasks, ...(mine.streak ? [`streak ${mine.streak}`] : [])].join(", ")}`;
      });
    },

    async bag() {
      const [hunter, owned] = await Promise.all([player.get("/hunters/{id}", { path: { id } }), bag()]);
      return [`Level ${hunter.power}, ${hunter.money_text}`, ...owned.map(lotText)];
    },

    async shop() {
      return (await all(player.list("/shop/items"))).map(({ external_id: word, ware, price_text: price, mine }) => {
        const rolls = ware.kind === "bundle" ? ware.rolls : [];
        const odds = rolls.map((roll) => `${Math.round(roll.chance * 100)}% ${lotText(roll)}`);
        const name = ware.kind === "potion" ? "A potion" : ware.name;
        return [`buy ${word}: ${name} for ${price}`, ...odds, ...(mine ? [`${mine.left} left`] : [])].join(", ");
      });
    },

    async buy(ware = "", count = "1") {
      const call = { path: { id: external(ware) }, body: { quantity: Number(count) } };
      const { paid, received } = await player.post("/shop/items/{id}/buy", call);
      return [`You give ${goodsText(paid)}, and get ${goodsText(received)}.`];
    },

    async board() {
      const { items } = await player.get("/leaderboard", { query: { by: "counter", key: "wolf", period: "week" } });
      return ["Wolves this week:", ...items.map((row) => `${row.position}. ${row.hunter.name} ${row.total}`)];
    },
  };

  return async (line) => {
    const [word = "", ...words] = line.trim().split(/\s+/);
    const command = Object.hasOwn(commands, word) ? commands[word] : undefined;
    try {
      return command ? await command(...words) : [HELP];
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // A refusal by the rules is a sentence for the player, in the guild's own words.
      return [[404, 422].includes(error.status) && word === "buy" ? "Type shop to see what to buy." : error.message];
    }
  };
}

/** @param {Schemas["AutomaticPayout"]} payout */
function payoutLines(payout) {
  const bonus = payout.streak_bonus;
  const streak = bonus ? [`* ${bonus.streak} days in a row! ${goodsText(bonus)}`] : [];
  return [`* ${payout.title}! ${goodsText(payout)}`, ...streak];
}

/** @param {{ amount_coppers: number, amount_text: string, loot: Schemas["Lot"][] }} goods */
function goodsText({ amount_coppers: coppers, amount_text: money, loot }) {
  return [...(coppers ? [money] : []), ...loot.map(lotText)].join(" and ");
}

/** @param {{ name: string, quantity: number }} lot */
function lotText({ name, quantity }) {
  return `${quantity} × ${name}`;
}

/**
 * @template T
 * @param {AsyncIterable<T>} list
 */
async function all(list) {
  const items = [];
  for await (const item of list) items.push(item);
  return items;
}
