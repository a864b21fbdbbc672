// Plays examples/game as its guide does. Each call of `play` is a new process, so nothing is kept but in Guildhall.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Guild } from "../web/support/guild.js";
import { PASSWORD, sharedServer, startServer } from "../web/support/server.js";

const cwd = fileURLToPath(new URL("../../examples/game", import.meta.url));
let server, guild, key;

async function node(args, env, input = "") {
  const running = promisify(execFile)(process.execPath, args, { cwd, env: { GUILDHALL_URL: server.url, ...env } });
  running.child.stdin.end(input);
  return (await running).stdout;
}

const setUp = async () => (await node(["setup.js", "guildmaster"], { GUILDHALL_PASSWORD: PASSWORD })).trim();

/** The answer to each command. */
async function play(name, ...commands) {
  const output = await node(["play.js", name], { GUILDHALL_KEY: key }, commands.flat().join("\n"));
  return output.split("\n> ").slice(1, -1);
}

const times = (count, command) => Array(count).fill(command);
const payouts = (answers) => answers.join("\n").match(/(?<=^\* ).*/gm) ?? [];

function letADayPass() {
  sharedServer().sql(`
    UPDATE last_completions SET taken_at = taken_at - interval '24 hours';
    UPDATE quest_hunters SET taken_at = taken_at - interval '24 hours';
    UPDATE quests SET taken_at = taken_at - interval '24 hours' WHERE taken_at IS NOT NULL;
    UPDATE tallies SET counts = '[]', version = version + 1`);
}

before(async () => {
  server = await startServer({ isEmpty: true });
  process.env.WEB_TEST_SERVER = JSON.stringify(server);
  // Where it is about noon, so that no day ends during the test.
  const hours = new Date().getUTCHours() - 12;
  await new Guild(server.url).post("/auth/setup", {
    code: server.setupLink.split("/").pop(),
    guild_name: "Wolfwood",
    preset: "community",
    time_zone: `Etc/GMT${hours < 0 ? "" : "+"}${hours}`,
    username: "guildmaster",
    password: PASSWORD,
  });
  guild = await Guild.open(server.url, "guildhall");
  key = await setUp();
});
after(() => server.stop());

test("the tutorial pays its steps in order, however they are done", async () => {
  const [before, , , hunt, bag] = await play("Zoë", "quests", "forage", "mine", "hunt", "bag");

  assert.match(before, /hunt a wolf: open, wolf 0\/1\nTutorial: mine ore: locked/);
  assert.deepEqual(payouts([hunt]), [
    "Tutorial: hunt a wolf! 10 coins",
    "Tutorial: mine ore! 10 coins",
    "Tutorial: forage! 10 coins and 3 × Gems",
  ]);
  assert.match(bag, /30 coins\n3 × Gems\n1 × Wolf pelt/);
});

test("crafting, selling, the gift, the daily offer and the chest", async () => {
  const [short] = await play("Rook", "buy sword");
  assert.match(short, /Iron ore/);
  await play("Rook", times(3, "hunt"), times(3, "mine"), times(2, "forage"));

  const [sword, sale, gift, again] = await play("Rook", "buy sword", "buy sell-pelt 2", "gift", "gift");
  const [offer, limit, chest, shop, typo] = await play("Rook", times(2, "buy offer"), "buy chest", "shop", "buy ../x");

  assert.equal(sword, "You give 3 × Iron ore and 1 × Wolf pelt, and get 1 × Iron sword.");
  assert.equal(sale, "You give 2 × Wolf pelt, and get 8 coins.");
  assert.equal(gift, "You get 5 coins.");
  assert.match(again, /^You .*today/);
  assert.equal(offer, "You give 15 coins, and get 2 × Gems.");
  assert.match(limit, /limit is reached/);
  assert.match(chest, /^You give 5 × Gems, and get (3 × Moonpetal|5 × Iron ore|1 × Troll crown)\.$/);
  assert.match(shop, /Old chest for 5 Gems, 60% 3 × Moonpetal.*\n.*Daily offer for 15 coins, 0 left/);
  assert.equal(typo, "Type shop to see what to buy.");
});

test("the weekend event counts only while it is open", async () => {
  const [event] = await guild.list("/quests?q=Weekend");
  const move = (hours) =>
    guild.call("PATCH", `/quests/${event.id}`, {
      opens_at: new Date(Date.now() + hours * 3_600_000),
      closes_at: new Date(Date.now() + (hours + 48) * 3_600_000),
    });
  assert.deepEqual(
    [event.opens_at, event.closes_at].map((time) => new Date(time).getUTCDay()),
    [6, 1],
  );
  assert.match((await play("Maud", "troll"))[0], /Craft a sword/);
  await play("Maud", "hunt", times(3, "mine"), "buy sword");

  await move(1);
  assert.doesNotMatch((await play("Maud", times(2, "troll"), "quests")).join(), /Weekend/);
  await move(-1);
  const [first, quests, second] = await play("Maud", "troll", "quests", "troll");

  assert.deepEqual(payouts([first]), []);
  assert.match(quests, /Weekend: troll hunt: open, troll 1\/2/);
  assert.deepEqual(payouts([second]), ["Weekend: troll hunt! 10 coins and 1 × Troll crown"]);
});

test("three dailies pay a bonus, three days a streak, and ten wolves an achievement that tops the board", async () => {
  const day = async () => payouts(await play("Ivo", times(4, "hunt"), times(3, "mine"), times(2, "forage")));
  const dailies = ["three wolves", "three ore", "two moonpetals"].map((title) => `Daily: ${title}! 10 coins`);
  dailies.push("All three dailies! 10 coins and 2 × Gems");

  await day();
  letADayPass();
  assert.deepEqual(await day(), dailies);
  letADayPass();
  const third = await day();
  const [quests, board] = await play("Ivo", "quests", "board");

  const streak = "3 days in a row! 50 coins and 10 × Gems";
  assert.deepEqual(third, ["Achievement: Wolfsbane! 10 coins and 5 × Gems", ...dailies, streak]);
  assert.match(quests, /All three dailies: done, daily 3\/3, streak 3/);
  assert.match(board, /^Wolves this week:\n1\. Ivo 12\b/);
});

test("setting up again adds nothing, and the books balance", async () => {
  const content = () => Promise.all(["items", "quests", "shop/items"].map((list) => guild.list(`/${list}?limit=200`)));
  const before = await content();

  await setUp();

  assert.deepEqual(await content(), before);
  assert.equal((await guild.get("/ledger/audit")).balanced, true);
});
