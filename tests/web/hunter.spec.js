import { amount, button, complete, dialog, field, follow, notice, region, toasts } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { GOLD } from "./support/guild.js";

test("a hunter's day", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Lanterns", [aria, bram]);
  await guild.quest("Cellar rats", "C");
  const troll = await guild.quest("Bridge troll", "B", {
    reward_coppers: 3 * GOLD + 1,
    needs_review: true,
    time_limit_seconds: 9000,
  });
  await guild.post("/shop/items", {
    ware: { kind: "gear", slot: "foot", name: "Marsh Boots", defense: 3 },
    price_coppers: GOLD,
    stock: 1,
  });
  const page = await signedIn("aria");
  const purse = (text) => amount(page.getByRole("banner"), text);

  await test.step("creates a hero", async () => {
    await follow(page, "Hero");
    await button(page, "Create a hero").click();
    await page.getByRole("radio", { name: /Mage/ }).check();
    await complete(page, "Create hero");
    await expect(page.getByRole("heading", { name: "Level 1 Mage" })).toBeVisible();
  });

  await test.step("takes one quest with the party and one alone", async () => {
    await follow(page, "For you");
    const shared = notice(region(page, "With your party"), "Bridge troll");
    await expect(shared).toContainText("Defeat Troll");
    await expect(shared).toContainText("80 power");
    await expect(amount(shared, "Rank B")).toBeVisible();
    await expect(amount(shared, "1 gold 50 silver")).toBeVisible();
    await button(shared, "Take: Bridge troll").click();
    await expect(notice(page, "Bridge troll")).toHaveCount(0);
    await button(page, "Take: Cellar rats").click();
    await expect(region(page, "Solo")).toContainText("already hold a solo quest");
  });

  await test.step("submits the first and is paid", async () => {
    await follow(page, "My quests");
    await button(page, "Submit: Cellar rats").click();
    await complete(page, "Submit result", { Result: "Nine tails." });
    await expect(toasts(page)).toContainText("50 copper and 100 experience");
    await expect(region(page, "Completed")).toContainText("Nine tails.");
    await expect(purse("50 copper")).toBeVisible();
  });

  await test.step("has the second sent back, then approved", async () => {
    await expect(notice(page, "Bridge troll")).toContainText(/2 hours \d+ minutes left/);
    await button(page, "Submit: Bridge troll").click();
    await complete(page, "Submit result");
    await expect(notice(page, "Bridge troll")).toContainText("Awaiting review");
    await guild.post(`/quests/${troll.id}/reject`, { note: "Bring proof." });
    await expect(notice(page, "Bridge troll")).toContainText("Bring proof.");
    await button(page, "Submit: Bridge troll").click();
    await complete(page, "Submit result", { Result: "Its club." });
    await guild.post(`/quests/${troll.id}/approve`);
    await expect(purse("1 gold 50 silver 50 copper")).toBeVisible();
  });

  await test.step("heals", async () => {
    await guild.post(`/hunters/${aria.id}/hero/damage`, { amount: 75 });
    await follow(page, "Hero");
    const health = page.getByRole("meter", { name: "Health" });
    await expect(page.getByRole("meter", { name: "Experience" })).toHaveAttribute("aria-valuenow", "350");
    await button(page, "Drink: medium potion").click();
    await expect(health).toHaveAttribute("aria-valuenow", "75");
    await expect(button(page, "Drink: medium potion")).toBeDisabled();
    await button(page, "Magic heal").click();
    await expect(health).toHaveAttribute("aria-valuenow", "85");
  });

  await test.step("buys boots, wears them and takes them off", async () => {
    await follow(page, "Shop");
    await button(page, "Buy: Marsh Boots").click();
    await expect(page.getByText("Sold out")).toBeVisible();
    await follow(page, "Gear");
    await button(page, "Wear: Marsh Boots").click();
    const slot = page.getByRole("group", { name: "Foot slot" });
    await expect(slot).toContainText("Speed +7.2");
    await button(page, "Take off: Marsh Boots").click();
    await expect(slot).toContainText("Empty");
  });

  await test.step("reads the ledger and the leaderboard", async () => {
    await follow(page, "Profile");
    await expect(region(page, "Party")).toContainText("145 power");
    await expect(region(page, "Purse and ledger").getByRole("listitem")).toHaveCount(3);
    await expect(amount(page, "-1 gold")).toBeVisible();
    await follow(page, "Leaders");
    await expect(page.getByRole("listitem").first()).toContainText(/Aria.*2 quests/);
  });
});

test("the board filters, searches, and says why a quest is out of reach", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 50);
  await guild.quest("Cellar rats", "C");
  await guild.quest("Elder wyrm", "S");
  await guild.quest("Moonpetals", "C", { objective: { type: "gathering", name: "Moonpetal", rarity: "rare" } });
  const page = await signedIn("aria");
  const titles = page.getByRole("article").getByRole("heading");
  await follow(page, "Board");

  await expect(notice(page, "Elder wyrm")).toContainText("needs 300 power; you have 50");
  await expect(notice(page, "Elder wyrm").getByRole("button")).toHaveCount(0);
  await field(page, "Rank").selectOption("C");
  await expect(titles).toHaveText(["Moonpetals", "Cellar rats"]);
  await field(page, "Type").selectOption("gathering");
  await expect(titles).toHaveText(["Moonpetals"]);
  await page.reload();
  await expect(titles).toHaveText(["Moonpetals"]);
  await field(page, "Search by title").fill("rats");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await field(page, "Type").selectOption("");
  await button(page, "Take solo: Cellar rats").click();
  await expect(toasts(page)).toContainText("Aria took");
});

test("abandoning a quest asks first", async ({ signedIn, guild }) => {
  const quest = await guild.quest("Cellar rats", "C");
  await guild.take(quest, await guild.hunter("Aria", 50));
  const page = await signedIn("aria");
  await follow(page, "My quests");

  await button(page, "Abandon: Cellar rats").click();
  await button(dialog(page), "Cancel").click();
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("taken");

  await button(page, "Abandon: Cellar rats").click();
  await complete(page, "Abandon quest");
  await expect(page.getByText("No quest under way")).toBeVisible();
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("available");
});

test("a long description is cut short on its notice, and can be read whole", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 50);
  await guild.quest("Cellar rats", "C", { description: `${"They are everywhere. ".repeat(30)}Bring cheese.` });
  const page = await signedIn("aria");

  await expect(notice(page, "Cellar rats")).not.toContainText("Bring cheese.");
  await button(page, "Read on: Cellar rats").click();
  await expect(dialog(page)).toContainText("Bring cheese.");
});
