import { button, complete, dialog, fill, follow, loseReplies, notice, toasts } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { visit } from "./support/tour.js";

const MARKUP = `<img src=x onerror="alert(1)"><b id="planted">"&amp;'</b>`;

async function shopper(guild, signedIn) {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, 100);
  await guild.stock("Cap", 10);
  const page = await signedIn("aria");
  await follow(page, "Shop");
  return { aria, page };
}

test("markup in a title, a name or a note stays text", async ({ signedIn, guild }) => {
  const aria = await guild.hunter(MARKUP, 85, { username: "aria" });
  await guild.party(MARKUP, [aria, await guild.hunter("Bram", 60)]);
  await guild.give(aria, 5, MARKUP);
  const quest = await guild.quest(MARKUP, "B", { description: MARKUP, needs_review: true });
  const expectText = async (page, routes) => {
    for (const route of routes) {
      await visit(page, route);
      await expect(page.getByRole("main"), route).toContainText(MARKUP);
      await expect(page.locator("#planted, img[src=x]"), route).toHaveCount(0);
    }
  };

  const hunter = await signedIn("aria");
  await expectText(hunter, ["", "board"]);
  await button(notice(hunter, MARKUP), /^Take solo/).click();
  await expect(toasts(hunter)).toContainText(MARKUP);
  await expectText(hunter, ["profile", "my-quests"]);
  await button(hunter, /^Submit/).click();
  await expect(dialog(hunter).getByRole("heading")).toContainText(MARKUP);
  await complete(hunter, "Submit result", { Result: MARKUP });

  const master = await signedIn("guildmaster");
  await expectText(master, [
    "",
    "chronicle",
    `quests/${quest.id}`,
    "hunters",
    `hunters/${aria.id}`,
    "parties",
    "ledger",
  ]);
});

test("the page forbids inline scripts and other hosts", async ({ server }) => {
  const policy = (await fetch(server.url)).headers.get("Content-Security-Policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).toContain("script-src 'self';");
  expect(policy).not.toContain("unsafe");
});

test("the longest names and largest sums fit a phone", async ({ signedIn, guild }) => {
  const long = "W".repeat(120);
  const aria = await guild.hunter(long, 85, { username: "aria" });
  await guild.call("PATCH", "/guild", { name: long });
  await guild.party(long, [aria, await guild.hunter("Bram", 60)]);
  await guild.give(aria, 999_999_999_999, long);
  const quest = await guild.quest(long, "B", { description: long.repeat(30), reward_coppers: 999_999_999_999 });
  const routes = {
    aria: ["", "board", "profile", "leaderboard"],
    guildmaster: ["", `quests/${quest.id}`, "hunters", "parties", "ledger", "settings"],
  };

  for (const username of Object.keys(routes)) {
    const page = await signedIn(username);
    await page.setViewportSize({ width: 375, height: 740 });
    for (const route of routes[username]) {
      await visit(page, route);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), route).toBeLessThanOrEqual(375);
    }
  }
});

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

test("trying again after a lost reply does not pay twice", async ({ signedIn, guild }) => {
  const { aria, page } = await shopper(guild, signedIn);
  await loseReplies(page, "**/buy");

  await button(page, "Buy: Cap").click();
  await expect(toasts(page)).toContainText("cannot be reached");
  await button(page, "Buy: Cap").click();
  await expect(toasts(page)).toContainText("Cap is yours");

  expect(await guild.purse(aria)).toBe(90);
});

test("a screen shows that it is loading, then why it failed, and recovers", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await page.route("**/events/stream", (route) => route.abort());
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("Reconnecting");
  const waiting = [];
  await page.route("**/api/v1/hunters?*", (route) => waiting.push(route), { times: 1 });

  await follow(page, "Hunters");
  await expect(page.getByText("Loading…")).toBeVisible();
  await expect.poll(() => waiting.length).toBe(1);
  await waiting[0].fulfill({ status: 503, json: { code: "unavailable", detail: "The database is away." } });
  await expect(page.getByRole("alert")).toContainText("The database is away.");
  await button(page, "Try again").click();
  await expect(page.getByText("The roll is empty")).toBeVisible();
});

test("a long list pages, and steps back when its last page empties", async ({ signedIn, guild }) => {
  for (let number = 1; number <= 21; number++) await guild.hunter(`Hunter${number}`, 50, { password: undefined });
  const page = await signedIn("guildmaster");
  const listed = page.getByRole("listitem");
  await follow(page, "Hunters");

  await expect(listed).toHaveCount(20);
  await button(page, "Next").click();
  await expect(listed).toContainText(["Hunter21"]);
  await fill(page, { "Search by name": "hunter2" });
  await expect(listed).toContainText(["Hunter2", "Hunter20", "Hunter21"]);
  await fill(page, { "Search by name": "" });
  await button(page, "Next").click();
  await button(page, "Delete: Hunter21").click();
  await complete(page, "Delete");
  await expect(listed).toHaveCount(20);
});
