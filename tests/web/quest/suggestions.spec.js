import { button, dialog, fill, followLink, region, submitDialog, toasts, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("a party that exists is suggested, and can be sent", async ({ signedIn, guild }) => {
  await guild.party("The Lanterns", [await guild.hunter("Aria", 50), await guild.hunter("Bram", 60)]);
  const quest = await guild.quest("Troll", "B");
  const page = await signedIn("guildmaster");
  await visit(page, `quests/${quest.id}`);

  await expect(region(page, "Suggested parties")).toContainText("Aria and Bram");
  await button(page, "Send party: The Lanterns").click();
  await expect(toasts(page)).toContainText("The Lanterns took “Troll”");
});

test("hunters with the same name are shown with their usernames", async ({ signedIn, guild }) => {
  for (const username of ["sam.miller", "sam.smith"]) await guild.hunter("Sam", 58, { username });
  const quest = await guild.quest("Troll", "B");
  const page = await signedIn("guildmaster");
  await visit(page, `quests/${quest.id}`);

  await expect(region(page, "Suggested parties")).toContainText("Sam (sam.miller) and Sam (sam.smith)");
  await button(page, "Take for a hunter").click();
  await expect(dialog(page).getByRole("listitem")).toContainText(["sam.miller", "sam.smith"]);
  await fill(dialog(page), { "Find a hunter": "smith" });
  await expect(dialog(page).getByRole("listitem")).toHaveCount(1);
  await button(page, "Choose: Sam").click();
  await expect(dialog(page).getByRole("heading", { level: 3 })).toHaveText("Sam (sam.smith)");
  await expect(dialog(page)).toContainText("Sam has 58");
});

test("a suggested party gets another name when its first is taken", async ({ signedIn, guild }) => {
  await guild.party("Aria’s Company", [await guild.hunter("Cass", 50), await guild.hunter("Dov", 50)]);
  await guild.hunter("Aria", 70);
  await guild.hunter("Bram", 45);
  await guild.quest("Troll", "B");
  const page = await signedIn("guildmaster");
  await followLink(page, "Parties");
  await button(page, "Suggest a party").click();
  await button(page, "Choose: Troll").click();
  await submitDialog(page, /^Form party/);
  await expect(page.getByRole("heading", { name: "Aria’s Band" })).toBeVisible();
});
