import { button, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("a player switches to a character, and is themselves again when it is detached", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const quest = await guild.quest("Cellar rats", "C");
  const master = await signedIn("guildmaster");
  await master.goto(`${guild.link}#/hunters/${aria.id}/account`);
  await button(master, "Add a character").click();
  await submitDialog(master, "Add character", { Name: "Pip", Username: "pip", Power: 40 });
  await button(master, "Retire").press("Enter");
  await submitDialog(master, "Retire");
  expect((await guild.list("/members")).map((card) => card.name)).toEqual(["Pip"]);

  const page = await signedIn("aria");
  await button(page, "Switch character").click();
  await button(page, "Play: Pip").click();
  await button(page, "Take: Cellar rats").click();
  await expect.poll(async () => (await guild.get(`/quests/${quest.id}`)).taken_by?.name).toBe("Pip");
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("Pip");

  await button(master, "Detach: Pip").press("Enter");
  await submitDialog(master, "Detach");
  await expect(page.getByRole("banner")).toContainText("Aria");
  await expect(button(page, "Switch character")).toBeHidden();
});

test("only the Guild Master is offered giving an existing hunter a player", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 85, { permissions: ["roster", "act"] });

  const officer = await signedIn("bram");
  await officer.goto(`${guild.link}#/hunters/${aria.id}/account`);
  await expect(button(officer, "Add a character")).toBeVisible();
  await expect(button(officer, "Choose from the roll")).toBeHidden();

  const master = await signedIn("guildmaster");
  await master.goto(`${guild.link}#/hunters/${aria.id}/account`);
  await button(master, "Choose from the roll").click();
  await expect(master.getByRole("dialog")).toContainText("a hunter to play");
});
