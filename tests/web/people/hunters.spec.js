import { amount, button, dialog, fill, followLink, region, submitDialog, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

const rankPreview = (page) => dialog(page).getByRole("status");

test("a hunter's profile and the leaderboard show their party, earnings and purchases", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Lanterns", [aria, bram]);
  await guild.completeQuest(await guild.quest("Cellar rats", "C"), aria);
  await guild.completeQuest(await guild.quest("Bridge troll", "B", { reward_coppers: 3 * GOLD }), aria, "party");
  const cap = await guild.stock("Cap", GOLD);
  await guild.post(`/shop/items/${cap.id}/buy`, {}, aria);
  const page = await signedIn("aria");
  await followLink(page, "Profile");
  await expect(region(page, "Party")).toContainText("145 power");
  await expect(region(page, "Purse and ledger").getByRole("listitem")).toHaveCount(3);
  await expect(amount(page, "-1 gold")).toBeVisible();
  await followLink(page, "Leaders");
  await expect(page.getByRole("listitem").first()).toContainText(/Aria.*2 quests/);
});

test("the form that enrols a hunter previews their rank", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Hunters");
  await button(page, "Enrol a hunter").click();
  await fill(dialog(page), { Power: 80 });
  await expect(rankPreview(page)).toContainText("Rank A");
  await fill(dialog(page), { Power: 81 });
  await expect(rankPreview(page)).toContainText("Rank S");
  await submitDialog(page, "Enrol hunter", { Name: "Aria", Username: "aria" });
  await expect(page.getByRole("link", { name: "Aria" })).toBeVisible();
});

test("a party member can be deleted only after the party", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Torches", [aria, bram]);
  const page = await signedIn("guildmaster");
  await visit(page, `hunters/${bram.id}/account`);
  await button(page, "Delete").press("Enter");
  await fill(dialog(page), { "Type the name to confirm": "Bram" });
  await button(dialog(page), "Delete").click();
  await expect(dialog(page).getByRole("alert")).toContainText(/party|Torches/);
  await button(page, "Cancel").click();
  await followLink(page, "Parties");
  await button(page, "Delete: The Torches").click();
  await submitDialog(page, "Delete");
  await visit(page, `hunters/${bram.id}/account`);
  await button(page, "Delete").press("Enter");
  await submitDialog(page, "Delete", { "Type the name to confirm": "Bram" });
  expect(await guild.list("/hunters")).toMatchObject([{ name: "Aria", party: null }]);
});

test("a hunter is edited", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("guildmaster");
  await followLink(page, "Hunters");
  await button(page, "Edit: Aria").click();
  await submitDialog(page, "Save changes", { Power: 30, Age: 27 });
  expect(await guild.list("/hunters")).toMatchObject([{ name: "Aria", rank: "C", age: 27, party: null }]);
});

test("the list of hunters has no row numbers @phone", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("guildmaster");
  await followLink(page, "Hunters");
  const row = page.locator(".hunter-list").getByRole("listitem");
  const marks = await row.evaluate((it) => [
    getComputedStyle(it, "::before").content,
    getComputedStyle(it).listStyleType,
  ]);
  expect(marks).toEqual(["none", "none"]);
});
