// The app claims only what happened.

import {
  amount,
  button,
  complete,
  dialog,
  field,
  fill,
  follow,
  isUncovered,
  loseReplies,
  notice,
  region,
  signIn,
  spoil,
  toasts,
} from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { GOLD } from "./support/guild.js";
import { visit } from "./support/tour.js";

test("a purchase whose reply is lost is confirmed, and the next is a new one", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, 100);
  await guild.stock("Cap", 10);
  const page = await signedIn("aria");
  await follow(page, "Shop");

  await loseReplies(page, "**/buy");
  await button(page, "Buy: Cap").click();
  await expect(toasts(page)).toContainText("Cap is yours. You have 90 copper left.");

  await loseReplies(page, "**/buy", 3);
  await button(page, "Buy: Cap").click();
  await expect(toasts(page)).toContainText("may have gone through");
  expect(await guild.purse(aria)).toBe(80);

  await button(page, "Buy: Cap").click();
  await expect(toasts(page)).toContainText("70 copper left");
  expect(await guild.purse(aria)).toBe(70);
});

test("a quest is really taken and submitted again after those replies were lost", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const path = `/quests/${(await guild.quest("Rats", "C", { needs_review: true })).id}`;
  const state = async () => (await guild.get(path)).state;
  const page = await signedIn("aria");

  await loseReplies(page, "**/take");
  await button(page, "Take: Rats").click();
  await expect(notice(page, "Rats")).toHaveCount(0);
  await page.mouse.move(1, 1);
  await guild.post(`${path}/abandon`, {}, aria);
  await button(page, "Take: Rats").click();
  await expect.poll(state).toBe("taken");

  await follow(page, "My quests");
  await loseReplies(page, "**/submit");
  await button(page, "Submit: Rats").click();
  await button(page, "Submit result").click();
  await expect(dialog(page).getByRole("alert")).toContainText("cannot be reached");
  await guild.post(`${path}/reject`, { note: "Again." });
  await complete(page, "Submit result");
  expect(await state()).toBe("submitted");
});

test("a form sent again after a lost reply acts once, and a new form acts anew", async ({ signedIn, guild }) => {
  const hero = `/hunters/${(await guild.hunter("Aria", 85)).id}/hero`;
  const { health } = await guild.post(hero, { class: "warrior" });
  const page = await signedIn("guildmaster");
  await visit(page, hero.slice(1));

  await loseReplies(page, "**/damage");
  await button(page, "Deal damage").click();
  await fill(dialog(page), { Amount: 10 });
  await button(dialog(page), "Deal damage").click();
  await expect(dialog(page)).toContainText("may have gone through");
  await complete(page, "Deal damage");
  await expect(page.getByRole("meter", { name: "Health" })).toHaveAttribute("aria-valuenow", String(health - 10));

  await button(page, "Deal damage").click();
  await complete(page, "Deal damage", { Amount: 10 });
  expect((await guild.get(hero)).health).toBe(health - 20);
});

test("a save that fails after its dialog was closed says so, in front of the next dialog", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await follow(page, "Hunters");
  const waiting = [];
  await page.route("**/api/v1/hunters", (route) => waiting.push(route));

  await button(page, "Enrol a hunter").click();
  await fill(dialog(page), { Name: "Wren", Username: "wren", Power: 5 });
  await button(page, "Enrol hunter").click();
  await button(page, "Cancel").click();
  await button(page, "Enrol a hunter").click();
  await waiting[0].continue();

  await expect(toasts(page)).toContainText(/Enrol a hunter: nothing was saved. Power: Must be from 21/);
  expect(await isUncovered(page.locator(".toast"))).toBe(true);
  await button(page, "Dismiss").click();
  await expect(toasts(page)).toBeEmpty();
});

test("a server that hangs is given up on, and does not block signing out", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await follow(page, "Settings");
  await button(page, "Make a key").click();
  await page.route("**/api/v1/**", () => {});

  await fill(dialog(page), { Name: "Bot" });
  await button(page, "Make key").click();
  await expect(dialog(page).getByRole("alert")).toContainText("cannot be reached");
  await expect(button(page, "Make key")).toBeEnabled();
  await button(page, "Cancel").click();
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();
});

test("signing out ends the guild's sign-in at both of its addresses, and no other guild's", async ({
  signedIn,
  guild,
  server,
}) => {
  const page = await signedIn("guildmaster");
  for (const address of ["/?guild=demo", "/"]) {
    await page.goto(server.url + address);
    await signIn(page, "aria");
    await button(page, "Sign out").waitFor();
  }
  const { access } = await page.evaluate(() => JSON.parse(localStorage.getItem("guildhall.session.demo")));

  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();
  await expect(page.getByText("You have been signed out")).toHaveCount(0);
  await page.goto(`${server.url}/?guild=demo`);
  await expect(button(page, "Sign in")).toBeVisible();
  const headers = { Authorization: `Bearer ${access}` };
  await expect.poll(async () => (await fetch(`${server.url}/api/v1/guild`, { headers })).status).toBe(401);
  await page.goto(guild.link);
  await expect(button(page, "Sign out")).toBeVisible();
});

test("a renewal whose reply is lost signs nobody out", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await loseReplies(page, "**/auth/refresh");
  await spoil(page, ["access"]);
  await Promise.all([
    page.waitForEvent("requestfailed", (request) => request.url().endsWith("/refresh")),
    follow(page, "Hunters"),
  ]);

  await page.reload();
  await expect(page.getByText("The roll is empty")).toBeVisible();
});

test("the chronicle tells a release from giving up", async ({ signedIn, guild }) => {
  const hugo = await guild.hunter("Hugo", 85);
  const quest = await guild.quest("Rats", "C");
  for (const actor of [hugo, undefined]) {
    await guild.take(quest, hugo);
    await guild.post(`/quests/${quest.id}/abandon`, {}, actor);
  }
  const page = await signedIn("guildmaster");
  await expect(region(page, "Recent events").getByRole("listitem")).toContainText([
    "The Guild Master released Hugo from Rats.",
    "Hugo gave up Rats.",
  ]);
});

test("completed quests show the hunter's own share, the latest first", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.party("The Lanterns", [aria, await guild.hunter("Bram", 60)]);
  const troll = await guild.quest("Troll", "B", { reward_coppers: 4 * GOLD });
  for (const [quest, mode] of [
    [await guild.quest("Rats", "C"), "solo"],
    [troll, "party"],
    [await guild.quest("Bats", "C"), "solo"],
  ]) {
    await guild.take(quest, aria, mode);
    await guild.submit(quest, aria);
  }
  const page = await signedIn("aria");
  await follow(page, "My quests");

  const completed = region(page, "Completed").getByRole("listitem");
  await expect(amount(completed.nth(1), "2 gold")).toBeVisible();
  await expect(completed.nth(1)).toContainText("Your share of");
  await expect(completed).toContainText(["Bats", "Troll", "Rats"]);
});

test("equal scores share a place, also across pages", async ({ signedIn, guild }) => {
  for (const [number, reward] of [900, 900, 500, ...Array(19).fill(0)].entries()) {
    const hunter = await guild.hunter(`Hunter${number}`, 50, { password: undefined });
    if (!reward) continue;
    const quest = await guild.quest("Rats", "C", { reward_coppers: reward });
    await guild.take(quest, hunter);
    await guild.submit(quest, hunter);
  }
  const page = await signedIn("guildmaster");
  await follow(page, "Leaders");

  await expect(page.locator(".position")).toHaveText(["1", "1", "3", ...Array(17).fill("4")]);
  await button(page, "Next").click();
  await expect(page.locator(".position")).toHaveText(["4", "4"]);
  await field(page, "Ranked by").selectOption("quests");
  await expect(page.locator(".podium .position")).toHaveText(["1", "1", "1"]);
});

for (const hours of [-5, 5]) {
  test(`a countdown is right on a device whose clock is ${hours} hours out`, async ({ signedIn, guild }) => {
    await guild.take(await guild.quest("Rats", "C", { time_limit_seconds: 9000 }), await guild.hunter("Aria", 85));
    const page = await signedIn("aria");
    await page.clock.setSystemTime(Date.now() + hours * 3_600_000);
    await follow(page, "My quests");
    await expect(notice(page, "Rats")).toContainText(/Time2 hours \d+ minutes left/);
  });
}
