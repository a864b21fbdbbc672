import { amount, button, dialog, field, fill, followLink, press, region, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

/** Pays Aria and Bram 1 gold 25 silver 2 copper each, which leaves 1 copper for the treasury. */
async function payParty(guild) {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Lanterns", [aria, bram]);
  await guild.completeQuest(await guild.quest("Silk road", "B", { reward_coppers: 25_005 }), aria, "party");
  return aria;
}

const lines = (page, name) => region(page, name).getByRole("listitem");

test("the ledger says who submitted a quest for a hunter", async ({ signedIn, guild }) => {
  const [aria, quest] = [await guild.hunter("Aria", 85), await guild.quest("Cellar rats", "C")];
  await guild.take(quest, aria);
  await guild.submit(quest, aria);
  const master = await signedIn("guildmaster");
  for (const screen of ["ledger", `hunters/${aria.id}`]) {
    await master.goto(`${guild.link}#/${screen}`);
    await expect(master.getByText("by Aria via Guild Master")).toBeVisible();
  }
});

test("an adjustment takes money from a purse, but no more than it holds", async ({ signedIn, guild }) => {
  await payParty(guild);
  const page = await signedIn("guildmaster");
  await followLink(page, "Hunters");
  await followLink(page, "Aria");
  await button(page, "Adjust purse").click();
  await page.getByRole("radio", { name: "Take money" }).check();
  await fill(dialog(page), { Gold: 9, Reason: "A broken window" });
  await button(page, "Write in ledger").click();
  await expect(field(page, "Gold")).toHaveAttribute("aria-invalid", "true");
  await submitDialog(page, "Write in ledger", { Gold: 1 });
  await expect(amount(region(page, "Purse and ledger"), "25 silver 2 copper").first()).toBeVisible();
});

test("the ledger lists every transfer, and passes its audit", async ({ signedIn, guild }) => {
  await guild.give(await payParty(guild), -GOLD);
  const page = await signedIn("guildmaster");
  await followLink(page, "Ledger");
  await expect(amount(region(page, "Treasury"), "1 copper")).toBeVisible();
  await expect(region(page, "Transfers").getByRole("listitem")).toHaveCount(4);
  await button(page, "Run the audit").click();
  await expect(region(page, "Audit")).toContainText("The books balance.");
});

test("the ledger is filtered by hunter, kind and date", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const award = (reason, hunters, coppers) =>
    guild.post("/awards", {
      reason,
      earned: true,
      awards: hunters.map(({ id }) => ({ hunter_id: id, amount_coppers: coppers })),
    });
  await award("The siege", [aria, bram], 2 * GOLD);
  await award("A mistake", [bram], -GOLD);
  await guild.give(bram, 5 * GOLD);
  const page = await signedIn("guildmaster");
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
