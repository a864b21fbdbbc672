import { amount, button, complete, dialog, field, fill, follow, press, region, toasts } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { GOLD } from "./support/guild.js";

const outlook = (page) => dialog(page).getByRole("status");
const lines = (page, name) => region(page, name).getByRole("listitem");
const bagOf = async (guild, { id }) => (await guild.list(`/hunters/${id}/items`)).map((stack) => stack.quantity);

async function amend(guild, changes) {
  await guild.call("PUT", "/guild/rulebook", { ...(await guild.get("/guild/rulebook")), ...changes });
}

test("the office lists an item, sells it, awards it, takes it back and reads the ledger", async ({
  signedIn,
  guild,
}) => {
  await amend(guild, { heroes: false, gear: false });
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const page = await signedIn("guildmaster");
  await expect(page.getByRole("link", { name: /^(Shop|Rewards)$/ })).toHaveCount(0);
  await follow(page, "Hunters");
  await follow(page, "Awards and items");
  await press(page, "Add an item");
  await complete(page, "Add item", { Name: "Rope", Description: "Fifty feet." });
  await expect(page.getByRole("link", { name: /^(Shop|Rewards)$/ })).toHaveCount(2);
  await fill(page, { "Search by name": "Ro" });
  await press(page, "Sell: Rope");
  await complete(page, "Stock item", { Silver: 5 });
  expect((await guild.list("/shop/items"))[0]).toMatchObject({ ware: { name: "Rope" }, price_coppers: 500 });

  await press(page, "Award hunters");
  for (const name of ["Aria", "Bram"]) await press(page, `Choose: ${name}`);
  await field(page, "Item 1").selectOption("Rope");
  await fill(page, { Gold: 2, "Quantity 1": 0, Reason: "The siege" });
  await field(page, "Counts on the leaderboard").check();
  await press(page, "Write in ledger");
  await expect(dialog(page).getByRole("group", { name: "Items" }).locator(".field-error")).not.toBeEmpty();
  await fill(page, { "Quantity 1": 3 });
  await expect(outlook(page)).toHaveText("Aria and Bram each will receive 2 gold and 3 × Rope.");
  await complete(page, "Write in ledger");

  await press(page, "Award hunters");
  await press(page, "Choose: Bram");
  await dialog(page).getByText("Take from each").click();
  await field(page, "Counts on the leaderboard").check();
  await fill(page, { Gold: 3, Reason: "A mistake" });
  await press(page, "Write in ledger");
  await expect(dialog(page).locator(".field-error:not(:empty), .callout.bad")).toContainText("Bram");
  await complete(page, "Write in ledger", { Gold: 1 });
  expect([await guild.purse(aria), await guild.purse(bram), await bagOf(guild, bram)]).toEqual([2 * GOLD, GOLD, [3]]);
  // The first sale adds no screen for the office, so this one was not drawn afresh.
  await expect(field(page, "Search by name")).toHaveValue("Ro");

  await guild.give(bram, 5 * GOLD);
  await follow(page, "Leaders");
  await expect(page.locator(".podium-name")).toHaveText(["Aria", "Bram"]);
  await field(page, "Ranked by").selectOption("money");
  await expect(page.locator(".podium-name")).toHaveText(["Bram", "Aria"]);

  await follow(page, "Ledger");
  await press(page, "Everyone");
  await press(page, "Choose: Bram");
  await expect(lines(page, "Transfers")).toHaveCount(3);
  await field(page, "Kind").selectOption("award");
  await expect(lines(page, "Transfers")).toHaveText([/Bram to World.*A mistake.* by /, /World to Bram.*The siege/]);
  await fill(page, { "Last day": "2020-01-01" });
  await expect(lines(page, "Transfers")).toHaveCount(0);
  await fill(page, { "Last day": await page.evaluate(() => new Date().toLocaleDateString("sv")) });
  await expect(lines(page, "Transfers")).toHaveCount(2);
});

test("hunters buy, give, spend and trade, and find their place", async ({ signedIn, guild }) => {
  await amend(guild, { gifts: true, heroes: false });
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const rope = await guild.post("/items", { name: "Rope", description: "Fifty feet." });
  await guild.post("/shop/items", { ware: { kind: "item", item_id: rope.id }, price_coppers: GOLD });
  await guild.post(`/hunters/${aria.id}/gear`, { slot: "head", name: "Iron helm", defense: 1 });
  const awards = [{ hunter_id: aria.id, amount_coppers: 5 * GOLD, loot: [{ item_id: rope.id, quantity: 4 }] }];
  await guild.post("/awards", { reason: "The siege", earned: true, awards });
  const [page, other] = [await signedIn("aria"), await signedIn("bram")];

  await follow(page, "Shop");
  await press(page, "Buy: Rope");
  await follow(page, "Bag");
  await expect(lines(page, "Items")).toHaveText([/Rope.*× 5/]);
  await press(page, "Give");
  await press(page, "Choose: Bram");
  await fill(page, { Gold: 9 });
  await expect(outlook(page)).toContainText("You are 5 gold short.");
  await fill(page, { Gold: 2 });
  await field(page, "Iron helm").check();
  await expect(outlook(page)).toHaveText("You give Bram 2 gold and Iron helm. That leaves you 2 gold.");
  await complete(page, "Give");
  await expect(toasts(other)).toContainText("Aria gave you 2 gold and Iron helm.");

  await press(page, "Spend or use");
  await field(page, "Item 1").selectOption(String(rope.id));
  await complete(page, "Spend", { "What for": "A climb" });
  await press(page, "Propose a trade");
  await press(page, "Choose: Bram");
  await field(region(page, "You give"), "Item 1").selectOption(String(rope.id));
  await fill(region(page, "You get"), { Gold: 1 });
  await expect(outlook(page)).toContainText("If Bram accepts, you give 1 × Rope and get 1 gold.");
  await complete(page, "Send offer");

  await other.getByRole("link", { name: /^Members/ }).click();
  await expect(lines(other, "Offers")).toHaveText([/Aria offers you 1 × Rope for 1 gold/]);
  await press(other, "Accept: Aria");
  await expect(dialog(other)).toContainText("You give 1 gold and get 1 × Rope. That leaves you 1 gold.");
  await complete(other, "Trade");
  await expect(lines(page, "History")).toHaveText([/Trade.*−1Then 3/, /A climb/, /Purchase/, /The siege.*\+4/]);
  await expect(amount(page, "3 gold")).toBeVisible();
  expect([await guild.purse(bram), await bagOf(guild, bram)]).toEqual([GOLD, [1]]);

  await follow(page, "Leaders");
  await field(page, "Period").selectOption("This week");
  await field(page, "Show").selectOption("Around me");
  await expect(page.locator("main .row")).toHaveText([/^1.*Aria You/]);
  await field(page, "Period").selectOption("Last week");
  await expect(page.getByText("You are not on this list")).toBeVisible();
});

test("a tabletop guild awards and ranks by its own renown", async ({ signedIn, guild }) => {
  await amend(guild, (await guild.list("/rulebooks")).find(({ key }) => key === "tabletop").rulebook);
  await Promise.all([guild.hunter("Aria", 1, { permissions: ["rewards"] }), guild.hunter("Bram", 1)]);
  const page = await signedIn("aria");
  await follow(page, "Office");
  await follow(page, "Rewards");
  await press(page, "Award hunters");
  await expect(button(page, "Choose: Aria")).toBeDisabled();
  await press(page, "Choose: Bram");
  await complete(page, "Write in ledger", { XP: 350, Reason: "The siege" });
  await follow(page, "Overview");
  await expect(page.locator(".events")).toContainText("Bram received 350 XP: The siege");
  await follow(page, "Leaders");
  await field(page, "Ranked by").selectOption("XP");
  await expect(page.locator(".podium li")).toHaveText([/Bram.*350 XP/]);
});
