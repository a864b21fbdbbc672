import { button, dialog, field, fill, followLink, press, region, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

const summary = (page) => dialog(page).getByRole("status");

const lines = (page, name) => region(page, name).getByRole("listitem");

const bagOf = async (guild, { id }) => (await guild.list(`/hunters/${id}/items`)).map((stack) => stack.quantity);

async function changeRulebook(guild, changes) {
  await guild.call("PUT", "/guild/rulebook", { ...(await guild.get("/guild/rulebook")), ...changes });
}

test("the office lists an item, sells it, awards it, takes it back and reads the ledger", async ({
  signedIn,
  guild,
}) => {
  await changeRulebook(guild, { heroes: false, gear: false });
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const page = await signedIn("guildmaster");
  await expect(page.getByRole("link", { name: /^(Shop|Rewards)$/ })).toHaveCount(0);
  await followLink(page, "Hunters");
  await followLink(page, "Awards and items");
  await press(page, "Add an item");
  await submitDialog(page, "Add item", { Name: "Rope", Description: "Fifty feet." });
  await expect(page.getByRole("link", { name: /^(Shop|Rewards)$/ })).toHaveCount(2);
  await fill(page, { "Search by name": "Ro" });
  await press(page, "Sell: Rope");
  await submitDialog(page, "Stock item", { Silver: 5 });
  expect((await guild.list("/shop/items"))[0]).toMatchObject({ ware: { name: "Rope" }, price_coppers: 500 });

  await press(page, "Award hunters");
  for (const name of ["Aria", "Bram"]) await press(page, `Choose: ${name}`);
  await field(page, "Item 1").selectOption("Rope");
  await fill(page, { Gold: 2, "Quantity 1": 0, Reason: "The siege" });
  await field(page, "Counts on the leaderboard").check();
  await press(page, "Write in ledger");
  await expect(dialog(page).getByRole("group", { name: "Items" }).locator(".field-error")).not.toBeEmpty();
  await fill(page, { "Quantity 1": 3 });
  await expect(summary(page)).toHaveText("Aria and Bram each will receive 2 gold and 3 × Rope.");
  await submitDialog(page, "Write in ledger");

  await press(page, "Award hunters");
  await press(page, "Choose: Bram");
  await dialog(page).getByText("Take from each").click();
  await field(page, "Counts on the leaderboard").check();
  await fill(page, { Gold: 3, Reason: "A mistake" });
  await press(page, "Write in ledger");
  await expect(dialog(page).locator(".field-error:not(:empty), .callout.bad")).toContainText("Bram");
  await submitDialog(page, "Write in ledger", { Gold: 1 });
  expect([await guild.purse(aria), await guild.purse(bram), await bagOf(guild, bram)]).toEqual([2 * GOLD, GOLD, [3]]);
  // The first sale adds no screen for the office, so this one was not drawn afresh.
  await expect(field(page, "Search by name")).toHaveValue("Ro");

  await guild.give(bram, 5 * GOLD);
  await followLink(page, "Leaders");
  await expect(page.locator(".podium-name")).toHaveText(["Aria", "Bram"]);
  await field(page, "Ranked by").selectOption("money");
  await expect(page.locator(".podium-name")).toHaveText(["Bram", "Aria"]);

  await followLink(page, "Ledger");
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

test("a tabletop guild awards and ranks by its own renown", async ({ signedIn, guild }) => {
  await changeRulebook(guild, (await guild.list("/rulebooks")).find(({ key }) => key === "tabletop").rulebook);
  await Promise.all([guild.hunter("Aria", 1, { permissions: ["rewards"] }), guild.hunter("Bram", 1)]);
  const page = await signedIn("aria");
  await followLink(page, "Office");
  await followLink(page, "Rewards");
  await press(page, "Award hunters");
  await expect(button(page, "Choose: Aria")).toBeDisabled();
  await press(page, "Choose: Bram");
  await submitDialog(page, "Write in ledger", { XP: 350, Reason: "The siege" });
  await followLink(page, "Overview");
  await expect(page.locator(".events")).toContainText("Bram received 350 XP: The siege");
  await followLink(page, "Leaders");
  await field(page, "Ranked by").selectOption("XP");
  await expect(page.locator(".podium li")).toHaveText([/Bram.*350 XP/]);
});
