import { button, dialog, field, followLink, questCard, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const titles = (page) => page.getByRole("article").getByRole("heading");

test("a new quest is the first on the board, which can be filtered to what the hunter can take", async ({
  signedIn,
  guild,
}) => {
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

test("a long description is cut short on its card, and can be read whole", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 50);
  await guild.quest("Cellar rats", "C", { description: `${"They are everywhere. ".repeat(30)}Bring cheese.` });
  const page = await signedIn("aria");

  await expect(questCard(page, "Cellar rats")).not.toContainText("Bring cheese.");
  await button(page, "Read on: Cellar rats").click();
  await expect(dialog(page)).toContainText("Bring cheese.");
});

test("the board says why a quest cannot be taken", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 50);
  await guild.quest("Elder wyrm", "S");
  const page = await signedIn("aria");
  await followLink(page, "Board");
  await expect(questCard(page, "Elder wyrm")).toContainText("needs 300 power; you have 50");
  await expect(questCard(page, "Elder wyrm").getByRole("button")).toHaveCount(0);
});

test("the board is filtered by rank, type and title", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 50);
  await guild.quest("Cellar rats", "C");
  await guild.quest("Elder wyrm", "S");
  await guild.quest("Moonpetals", "C", { objective: { type: "gathering", name: "Moonpetal", rarity: "rare" } });
  const page = await signedIn("aria");
  await followLink(page, "Board");
  await field(page, "Rank").selectOption("C");
  await expect(titles(page)).toHaveText(["Moonpetals", "Cellar rats"]);
  await field(page, "Type").selectOption("gathering");
  await expect(titles(page)).toHaveText(["Moonpetals"]);
  await page.reload();
  await expect(titles(page)).toHaveText(["Moonpetals"]);
  await field(page, "Search by title").fill("rats");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await field(page, "Type").selectOption("");
  await button(page, "Take solo: Cellar rats").click();
  await expect(toasts(page)).toContainText("Aria took");
});
