import {
  amount,
  button,
  dialog,
  field,
  followLink,
  questCard,
  region,
  submitDialog,
  toasts,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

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
    await followLink(page, "Hero");
    await button(page, "Create a hero").click();
    await page.getByRole("radio", { name: /Mage/ }).check();
    await submitDialog(page, "Create hero");
    await expect(page.getByRole("heading", { name: "Level 1 Mage" })).toBeVisible();
  });

  await test.step("takes one quest with the party and one alone", async () => {
    await followLink(page, "For you");
    const shared = questCard(region(page, "With your party"), "Bridge troll");
    await expect(shared).toContainText("Defeat Troll");
    await expect(shared).toContainText("80 power");
    await expect(amount(shared, "Rank B")).toBeVisible();
    await expect(amount(shared, "1 gold 50 silver")).toBeVisible();
    await button(shared, "Take: Bridge troll").click();
    await expect(questCard(page, "Bridge troll")).toHaveCount(0);
    await button(page, "Take: Cellar rats").click();
    await expect(region(page, "Solo")).toContainText("already hold a solo quest");
  });

  await test.step("submits the first and is paid", async () => {
    await followLink(page, "My quests");
    await button(page, "Submit: Cellar rats").click();
    await submitDialog(page, "Submit result", { Result: "Nine tails." });
    await expect(toasts(page)).toContainText("50 copper and 100 experience");
    await expect(region(page, "Completed")).toContainText("Nine tails.");
    await expect(purse("50 copper")).toBeVisible();
  });

  await test.step("has the second sent back, then approved", async () => {
    await expect(questCard(page, "Bridge troll")).toContainText(/2 hours \d+ minutes left/);
    await button(page, "Submit: Bridge troll").click();
    await submitDialog(page, "Submit result");
    await expect(questCard(page, "Bridge troll")).toContainText("Awaiting review");
    await guild.post(`/quests/${troll.id}/reject`, { note: "Bring proof." });
    await expect(questCard(page, "Bridge troll")).toContainText("Bring proof.");
    await button(page, "Submit: Bridge troll").click();
    await submitDialog(page, "Submit result", { Result: "Its club." });
    await guild.post(`/quests/${troll.id}/approve`);
    await expect(purse("1 gold 50 silver 50 copper")).toBeVisible();
  });

  await test.step("heals", async () => {
    await guild.post(`/hunters/${aria.id}/hero/damage`, { amount: 75 });
    await followLink(page, "Hero");
    const health = page.getByRole("meter", { name: "Health" });
    await expect(page.getByRole("meter", { name: "Experience" })).toHaveAttribute("aria-valuenow", "350");
    await button(page, "Drink: medium potion").click();
    await expect(health).toHaveAttribute("aria-valuenow", "75");
    await expect(button(page, "Drink: medium potion")).toBeDisabled();
    await button(page, "Magic heal").click();
    await expect(health).toHaveAttribute("aria-valuenow", "85");
  });

  await test.step("buys boots, wears them and takes them off", async () => {
    await followLink(page, "Shop");
    await button(page, "Buy: Marsh Boots").click();
    await expect(page.getByText("Sold out")).toBeVisible();
    await followLink(page, "Gear");
    await button(page, "Wear: Marsh Boots").click();
    const slot = page.getByRole("group", { name: "Foot slot" });
    await expect(slot).toContainText("Speed +7.2");
    await button(page, "Take off: Marsh Boots").click();
    await expect(slot).toContainText("Empty");
  });

  await test.step("reads the ledger and the leaderboard", async () => {
    await followLink(page, "Profile");
    await expect(region(page, "Party")).toContainText("145 power");
    await expect(region(page, "Purse and ledger").getByRole("listitem")).toHaveCount(3);
    await expect(amount(page, "-1 gold")).toBeVisible();
    await followLink(page, "Leaders");
    await expect(page.getByRole("listitem").first()).toContainText(/Aria.*2 quests/);
  });
});

test("abandoning a quest asks first", async ({ signedIn, guild }) => {
  const quest = await guild.quest("Cellar rats", "C");
  await guild.take(quest, await guild.hunter("Aria", 50));
  const page = await signedIn("aria");
  await followLink(page, "My quests");

  await button(page, "Abandon: Cellar rats").click();
  await button(dialog(page), "Cancel").click();
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("taken");

  await button(page, "Abandon: Cellar rats").click();
  await submitDialog(page, "Abandon quest");
  await expect(page.getByText("No quest under way")).toBeVisible();
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("available");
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
  await followLink(page, "My quests");

  const completed = region(page, "Completed").getByRole("listitem");
  await expect(amount(completed.nth(1), "2 gold")).toBeVisible();
  await expect(completed.nth(1)).toContainText("Your share of");
  await expect(completed).toContainText(["Bats", "Troll", "Rats"]);
});

for (const hours of [-5, 5]) {
  test(`a countdown is right on a device whose clock is ${hours} hours out`, async ({ signedIn, guild }) => {
    await guild.take(await guild.quest("Rats", "C", { time_limit_seconds: 9000 }), await guild.hunter("Aria", 85));
    const page = await signedIn("aria");
    await page.clock.setSystemTime(Date.now() + hours * 3_600_000);
    await followLink(page, "My quests");
    await expect(questCard(page, "Rats")).toContainText(/Time2 hours \d+ minutes left/);
  });
}

test("submitting again starts from the first report", async ({ signedIn, guild }) => {
  const quest = await guild.submittedQuest("Rats", await guild.hunter("Aria", 85), {}, "Nine tails.");
  await guild.post(`/quests/${quest.id}/reject`, { note: "Bring proof." });
  const page = await signedIn("aria");
  await followLink(page, "My quests");

  await button(page, "Submit: Rats").click();
  await expect(field(page, "Result")).toHaveValue("Nine tails.");
  await expect(dialog(page)).toContainText("Bring proof.");
  await submitDialog(page, "Submit result");
  expect((await guild.get(`/quests/${quest.id}`)).result).toBe("Nine tails.");
});
