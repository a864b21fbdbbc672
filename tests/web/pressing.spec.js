// A press acts on what was seen, or on nothing.

import { amount, button, dialog, fill, follow, freeze, notice, region, spotOf, toasts } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { GOLD } from "./support/guild.js";
import { visit } from "./support/tour.js";

/** Two results that wait for review, a small one above a large one. */
async function twoResults(guild) {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 90)];
  const rats = await guild.handIn("Rats", aria);
  const wyrm = await guild.handIn("Wyrm", bram, { reward_coppers: 90 * GOLD });
  return { aria, bram, rats, wyrm };
}

const nextLoad = (page, part) => page.waitForResponse((response) => response.url().includes(part));

test("a list waits for a pointer that rests on Approve, and the press pays nobody else", async ({
  signedIn,
  guild,
}) => {
  const { aria, bram, rats } = await twoResults(guild);
  const page = await signedIn("guildmaster");
  const spot = await spotOf(button(page, "Approve: Rats"));
  await page.mouse.move(...spot);

  await guild.post(`/quests/${rats.id}/abandon`, {}, aria);
  await expect(region(page, "Recent events")).toContainText("Aria gave up Rats");
  await page.mouse.click(...spot);

  await expect(toasts(page)).toContainText("“Rats” is now on the board, so nothing was done.");
  await expect(button(page, "Approve: Rats")).toHaveCount(0);
  expect(await guild.purse(bram)).toBe(0);
});

test("a board waits for a pointer that rests on Take, and goes on when it leaves", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.quest("Rats", "C");
  const page = await signedIn("aria");
  const spot = await spotOf(button(page, "Take: Rats"));
  await page.mouse.move(...spot);

  await guild.quest("Wyrm", "C", { reward_coppers: 90 * GOLD });
  await expect(page.locator(".paused")).toBeAttached();
  await expect(notice(page, "Wyrm")).toHaveCount(0);
  expect(await spotOf(button(page, "Take: Rats"))).toEqual(spot);

  await page.mouse.move(1, 1);
  await expect(notice(page, "Wyrm")).toBeVisible();
});

test("a second tap on the same spot does not act on the row that slid there", async ({ signedIn, guild }) => {
  const { aria, bram } = await twoResults(guild);
  const page = await signedIn("guildmaster", { hasTouch: true });
  await page.clock.install();
  await page.reload();
  const spot = await spotOf(button(page, "Approve: Rats"));

  await page.touchscreen.tap(...spot);
  await page.waitForFunction(() => !document.querySelector('[aria-label="Approve: Rats"]'));
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 600);
  // Longer than a double tap, which is dropped for another reason.
  await page.waitForTimeout(600);
  await page.touchscreen.tap(...spot);

  await expect(toasts(page)).toContainText("only just moved");
  expect([await guild.purse(aria), await guild.purse(bram)]).toEqual([50, 0]);
  await page.clock.resume();
  await button(page, "Approve: Wyrm").tap();
  await expect.poll(() => guild.purse(bram)).toBe(90 * GOLD);
});

test("an approval of one hunter's result does not pay the next", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 90)];
  const quest = await guild.handIn("Rats", aria);
  const page = await signedIn("guildmaster");
  await freeze(page);

  await guild.post(`/quests/${quest.id}/abandon`, {}, aria);
  await guild.take(quest, bram);
  await guild.submit(quest, bram);
  await button(page, "Approve: Rats").click();

  await expect(toasts(page)).toContainText("taken afresh by Bram, so nothing was done");
  await expect(region(page, "Waiting for review")).toContainText("Bram");
  expect(await guild.purse(bram)).toBe(0);
});

test("a change that overtakes a press on its way is caught by If-Match", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const quest = await guild.quest("Rats", "C", { reward_coppers: GOLD });
  const page = await signedIn("aria");
  const overtake = (change) =>
    page.route("**/take", (route) => guild.call("PATCH", `/quests/${quest.id}`, change).then(() => route.continue()), {
      times: 1,
    });

  await overtake({ reward_coppers: 50 });
  await button(page, "Take: Rats").click();
  await expect(toasts(page)).toContainText("The terms of “Rats” have changed");
  await expect(amount(notice(page, "Rats"), "50 copper")).toBeVisible();

  await overtake({ metadata: { tag: "of no concern to a hunter" } });
  await button(page, "Take: Rats").click();
  await expect(toasts(page)).toContainText("Aria took");
});

for (const [username, route, verb] of [
  ["guildmaster", "", "Release"],
  ["aria", "my-quests", "Abandon"],
]) {
  test(`the ${verb} dialog left open does not erase a result that arrives`, async ({ signedIn, guild }) => {
    const aria = await guild.hunter("Aria", 85);
    const quest = await guild.quest("Rats", "C", { needs_review: true });
    await guild.take(quest, aria);
    const page = await signedIn(username);
    await visit(page, route);

    await button(page, `${verb}: Rats`).click();
    await guild.submit(quest, aria, "Nine tails.");
    await button(page, `${verb} quest`).click();

    await expect(dialog(page)).toContainText("is now awaiting review, so nothing was done");
    expect(await guild.get(`/quests/${quest.id}`)).toMatchObject({ state: "submitted", result: "Nine tails." });
  });
}

test("a rejection is not sent to a result that was never read", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const quest = await guild.handIn("Rats", aria);
  const page = await signedIn("guildmaster");

  await button(page, "Reject: Rats").click();
  await fill(dialog(page), { Note: "Bring proof." });
  await guild.post(`/quests/${quest.id}/reject`, { note: "Again." });
  await guild.submit(quest, aria, "With proof.");
  await button(page, "Send back").click();

  await expect(dialog(page)).toContainText("has a new result");
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("submitted");
});

for (const moment of ["before the press", "while the press is on its way"]) {
  test(`a price that rises ${moment} is not paid`, async ({ signedIn, guild }) => {
    const aria = await guild.hunter("Aria", 85);
    await guild.give(aria, 1000);
    const item = await guild.stock("Cap", 10);
    const raise = () => guild.call("PATCH", `/shop/items/${item.id}`, { price_coppers: 900 });
    const page = await signedIn("aria");
    await follow(page, "Shop");
    await freeze(page);

    if (moment === "before the press") await raise();
    else await page.route("**/buy", (route) => raise().then(() => route.continue()), { times: 1 });
    await Promise.all([nextLoad(page, "/shop/items?"), button(page, "Buy: Cap").click()]);

    await expect(toasts(page)).toContainText("9 silver");
    await expect(amount(page, "9 silver")).toBeVisible();
    expect(await guild.purse(aria)).toBe(1000);
  });
}

test("a hero that was replaced, or a piece that was swapped, is left alone", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const path = `/hunters/${aria.id}`;
  await guild.post(`${path}/hero`, { class: "archer" });
  const wear = async (name) => {
    const piece = await guild.post(`${path}/gear`, { slot: "head", name, defense: 1 });
    await guild.call("PUT", `${path}/loadout/head`, { gear_id: piece.id });
  };
  await wear("Cap");
  const page = await signedIn("guildmaster");

  await visit(page, `${path.slice(1)}/hero`);
  await button(page, "Delete hero").click();
  await guild.post(`${path}/hero`, { class: "mage", overwrite: true });
  await button(dialog(page), "Delete").click();
  await expect(dialog(page)).toContainText("This hero has been replaced");
  expect((await guild.get(`${path}/hero`)).class).toBe("mage");

  await visit(page, `${path.slice(1)}/gear`);
  await freeze(page);
  await wear("Helm");
  await button(page, "Take off: Cap").click();
  await expect(toasts(page)).toContainText("“Cap” is no longer worn");
  expect((await guild.get(`${path}/loadout`)).head.name).toBe("Helm");
});
