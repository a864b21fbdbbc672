import { button, centreOf, followLink, questCard, region, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

/** Two results that wait for review, a small one above a large one. */
async function twoResults(guild) {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 90)];
  const rats = await guild.submittedQuest("Rats", aria);
  const wyrm = await guild.submittedQuest("Wyrm", bram, { reward_coppers: 90 * GOLD });
  return { aria, bram, rats, wyrm };
}

test("a list waits for a pointer that rests on Approve, and the click pays nobody else @phone", async ({
  signedIn,
  guild,
}) => {
  const { aria, bram, rats } = await twoResults(guild);
  const page = await signedIn("guildmaster");
  const spot = await centreOf(button(page, "Approve: Rats"));
  await page.mouse.move(...spot);

  await guild.post(`/quests/${rats.id}/abandon`, {}, aria);
  await expect(region(page, "Recent events")).toContainText("Aria gave up Rats");
  await page.mouse.click(...spot);

  await expect(toasts(page)).toContainText("“Rats” is now on the board, so nothing was done.");
  await expect(button(page, "Approve: Rats")).toHaveCount(0);
  expect(await guild.purse(bram)).toBe(0);
});

test("a board waits for a pointer that rests on Take, and goes on when it leaves @phone", async ({
  signedIn,
  guild,
}) => {
  await guild.hunter("Aria", 85);
  await guild.quest("Rats", "C");
  const page = await signedIn("aria");
  const spot = await centreOf(button(page, "Take: Rats"));
  await page.mouse.move(...spot);

  await guild.quest("Wyrm", "C", { reward_coppers: 90 * GOLD });
  await expect(page.locator(".paused")).toBeAttached();
  await expect(questCard(page, "Wyrm")).toHaveCount(0);
  expect(await centreOf(button(page, "Take: Rats"))).toEqual(spot);

  await page.mouse.move(1, 1);
  await expect(questCard(page, "Wyrm")).toBeVisible();
});

test("a second tap on the same spot does not act on the row that slid there @phone", async ({ signedIn, guild }) => {
  const { aria, bram } = await twoResults(guild);
  const page = await signedIn("guildmaster", { hasTouch: true });
  await page.clock.install();
  await page.reload();
  const spot = await centreOf(button(page, "Approve: Rats"));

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

async function shopper(guild, signedIn) {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, 100);
  await guild.stock("Cap", 10);
  const page = await signedIn("aria");
  await followLink(page, "Shop");
  return { aria, page };
}

test("a double click acts once, whether the server is quick or slow", async ({ signedIn, guild }) => {
  const { aria, page } = await shopper(guild, signedIn);
  const buy = button(page, "Buy: Cap");
  let requests = 0;
  page.on("request", (request) => request.url().endsWith("/buy") && requests++);

  await buy.hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await expect(toasts(page)).toContainText("90 copper left");
  }

  const waiting = [];
  await page.route("**/buy", (route) => waiting.push(route));
  await buy.focus();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expect.poll(() => waiting.length).toBe(1);
  await waiting[0].continue();
  await expect(toasts(page)).toContainText("80 copper left");

  expect({ requests, purse: await guild.purse(aria) }).toEqual({ requests: 2, purse: 80 });
});
