import { readFile } from "node:fs/promises";
import { button, field, follow, region } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";

const choose = (page, buffer) =>
  field(page, "CSV file").setInputFiles({ name: "roll.csv", mimeType: "text/csv", buffer });

test("an import is previewed, written with progress, and exported again", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await follow(page, "Sheets");

  await choose(page, Buffer.from("username;name;power;notes\nzoe;Zoë;85;x\nbram;Bram;60;y\n", "latin1"));
  await expect(region(page, "Import")).toContainText("To create2");
  await expect(region(page, "Import")).toContainText("ignored: notes");
  expect(await guild.list("/hunters")).toEqual([]);

  await page.route("**/imports/**", async (route) => {
    await page.getByRole("progressbar").waitFor();
    await route.continue();
  });
  await button(page, "Import 2 rows").click();
  await expect(region(page, "Import")).toContainText("roll.csv is imported");
  expect(await guild.list("/hunters")).toMatchObject([{ name: "Zoë" }, { name: "Bram" }]);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download: hunters").click()]);
  expect(download.suggestedFilename()).toBe("hunters.csv");
  expect(await readFile(await download.path(), "utf8")).toContain("Zoë");
});

test("a faulty file names its rows and offers no import", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await follow(page, "Sheets");
  await page.getByRole("radio", { name: "Quests" }).check();

  await choose(
    page,
    Buffer.from("title,type,target,power,reward\nRats,subjugation,Rat,40,1g\nTroll,subjugation,Troll,90,12\n"),
  );

  await expect(page.getByRole("cell")).toContainText(["3", "reward", /\w/]);
  await expect(button(page, /^Import/)).toHaveCount(0);
});
