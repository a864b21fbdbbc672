import { button, dialog, field, followLink, questCard, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const titles = (page) => page.getByRole("article").getByRole("heading");

test("a new quest is the first on the board, which can be cut to what is within reach", async ({ signedIn, guild }) => {
  await guild.party("The Lanterns", [await guild.hunter("Aria", 50), await guild.hunter("Bram", 60)]);
  for (const [title, rank] of Object.entries({ Rats: "C", Troll: "B", Wyrm: "S" })) await guild.quest(title, rank);
  const master = await signedIn("guildmaster");
  await followLink(master, "Quests");
  await expect(titles(master)).toHaveText(["Wyrm", "Troll", "Rats"]);

  const page = await signedIn("aria");
  await followLink(page, "Board");
  await expect(titles(page)).toHaveText(["Wyrm", "Troll", "Rats"]);
  await field(page, "Show").selectOption("Within my reach");
  await expect(titles(page)).toHaveText(["Troll", "Rats"]);
});

test("the board filters, searches, and says why a quest is out of reach", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 50);
  await guild.quest("Cellar rats", "C");
  await guild.quest("Elder wyrm", "S");
  await guild.quest("Moonpetals", "C", { objective: { type: "gathering", name: "Moonpetal", rarity: "rare" } });
  const page = await signedIn("aria");
  const titles = page.getByRole("article").getByRole("heading");
  await followLink(page, "Board");

  await expect(questCard(page, "Elder wyrm")).toContainText("needs 300 power; you have 50");
  await expect(questCard(page, "Elder wyrm").getByRole("button")).toHaveCount(0);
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

test("a long description is cut short on its notice, and can be read whole", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 50);
  await guild.quest("Cellar rats", "C", { description: `${"They are everywhere. ".repeat(30)}Bring cheese.` });
  const page = await signedIn("aria");

  await expect(questCard(page, "Cellar rats")).not.toContainText("Bring cheese.");
  await button(page, "Read on: Cellar rats").click();
  await expect(dialog(page)).toContainText("Bring cheese.");
});
