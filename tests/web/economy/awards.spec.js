import { button, dialog, field, fill, followLink, press, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

const summary = (page) => dialog(page).getByRole("status");

const bagOf = async (guild, { id }) => (await guild.list(`/hunters/${id}/items`)).map((stack) => stack.quantity);

test("a tabletop guild awards and ranks by its own renown", async ({ signedIn, guild }) => {
  await guild.changeRulebook((await guild.list("/rulebooks")).find(({ key }) => key === "tabletop").rulebook);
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

test("an award gives to several hunters, and is taken back from one", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.post("/items", { name: "Rope" });
  const page = await signedIn("guildmaster");
  await followLink(page, "Rewards");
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
});
