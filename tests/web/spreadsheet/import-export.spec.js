import { readFile, writeFile } from "node:fs/promises";
import { button, field, followLink, loseReplies, region, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { choose, downloaded, fileField, importRows, openSheets, tableOf } from "../support/sheets.js";

test("an import is previewed, written with progress, and exported again", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Sheets");

  await choose(page, Buffer.from("username;name;power;notes\nzoe;Zoë;85;x\nbram;Bram;60;y\n", "latin1"));
  await button(page, "Zoë Western European").click();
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
  await followLink(page, "Sheets");
  await page.getByRole("radio", { name: "Quests" }).check();

  await choose(
    page,
    Buffer.from("title,type,target,power,reward\nRats,subjugation,Rat,40,1g\nTroll,subjugation,Troll,90,12\n"),
  );

  await expect(page.getByRole("cell")).toContainText(["3", "reward", /\w/]);
  await expect(button(page, /^Import/)).toHaveCount(0);
});

test("each export is a workbook too, which imports as it is", async ({ signedIn, guild }) => {
  await guild.give(await guild.hunter("Aria", 85), 100);
  await guild.quest("=1+1", "C");
  await guild.post("/items", { name: "Rope" });
  const page = await openSheets(signedIn);
  await page.getByRole("radio", { name: "Workbook (.xlsx)" }).check();

  for (const kind of ["Hunters", "Quests", "Items"]) {
    const { name, bytes } = await downloaded(page, () => button(page, `Download: ${kind.toLowerCase()}`).click());
    expect(name).toBe(`${kind.toLowerCase()}.xlsx`);
    await page.getByRole("radio", { name: kind }).check();
    await choose(page, bytes, name);
    await expect(region(page, "Import")).toContainText(`Preview of ${name}. It would change nothing.`);
    await expect(region(page, "Import")).toContainText("Unchanged1");
    await expect(region(page, "Import")).not.toContainText(/What do these headings|Spelling|ignored|warning/);
  }
  const ledger = await downloaded(page, () => button(page, "Download: ledger").click());
  expect([ledger.name, ledger.bytes.toString("latin1", 0, 2)]).toEqual(["ledger.xlsx", "PK"]);
});

test("a guild's first items are imported, with their place in the shop, and exported", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn, "Items");
  await expect(button(page, "Download: items")).toBeHidden();

  await choose(page, "name,shop_price,shop_stock\nRope,2 silver,5\nMedal,,\n", "items.csv");
  await importRows(page, 2);

  const { bytes } = await downloaded(page, () => button(page, "Download: items").click());
  expect(String(bytes)).toMatch(/Rope.*2 silver/);
  await expect(region(page, "Import")).toContainText("items.csv is imported");
  expect(await guild.list("/shop/items")).toContainEqual(expect.objectContaining({ price_coppers: 200, stock: 5 }));
});

test("the samples are in the guild's words, and import without a warning", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  const page = await openSheets(signedIn);

  for (const [kind, words] of [
    ["Hunters", /level.*\bgp\b/is],
    ["Quests", /tier/i],
    ["Items", /\b[gsc]p\b/],
  ]) {
    await page.getByRole("radio", { name: kind }).check();
    const { name, bytes } = await downloaded(page, () => button(page, "Download a sample").click());
    expect(String(bytes)).toMatch(words);
    await choose(page, bytes, name);
    await expect(region(page, "Import")).not.toContainText(/warning|ignored/);
    await button(page, /^Import \d+ rows?$/).click();
    await expect(region(page, "Import")).toContainText(`sample-${kind.toLowerCase()}.csv is imported`);
  }
});

test("an import of hunters offers their invitation links", async ({ signedIn, newBrowser }) => {
  const page = await openSheets(signedIn);
  await choose(page, "username,name,power\nwren,Wren,55\n");
  await importRows(page, 1);

  await button(page, "Links for the roll").click();
  const { bytes } = await downloaded(page, () => submitDialog(page, "Make and download"));

  const wren = await newBrowser();
  await wren.goto(/^wren,Wren,(\S+)/m.exec(String(bytes))[1]);
  await expect(field(wren, "Repeat the password")).toBeVisible();
});

test("a file saved again after its preview must be chosen again", async ({ signedIn, guild }, testInfo) => {
  const path = testInfo.outputPath("roll.csv");
  await writeFile(path, "Who,name,power\nwren,Wren,55\n");
  const page = await openSheets(signedIn);
  await fileField(page).setInputFiles(path);
  await field(page, "Column “Who”").selectOption("username");
  await button(page, "Import 1 row").waitFor();

  await writeFile(path, "Who,name,power\nwren,Wren,55\nash,Ash,60\n");
  await button(page, "Import 1 row").click();
  await expect(region(page, "Import")).toContainText(/roll.csv has been saved again.*Choose it again/);
  expect(await guild.list("/hunters")).toEqual([]);

  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, "Choose the file again").click(),
  ]);
  await chooser.setFiles(path);
  await importRows(page, 2);
  expect(await guild.list("/hunters")).toMatchObject([{ username: "wren" }, { username: "ash" }]);
});

test("a file over the limit is told so, and one at it is sent", async ({ signedIn }, testInfo) => {
  const page = await openSheets(signedIn);
  for (const [bytes, verdict] of [
    [2 ** 24 + 1, "is larger than 16 MiB"],
    [2 ** 24, "Nothing was imported"],
  ]) {
    const path = testInfo.outputPath(`${bytes}.csv`);
    await writeFile(path, Buffer.alloc(bytes, "%PDF-"));
    await fileField(page).setInputFiles(path);
    await expect(region(page, "Import")).toContainText(verdict);
  }
});

test("an import whose reply is lost happens once", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn, "Quests");
  await choose(page, "title,type,target,power\nRats,subjugation,Rat,40\n");
  await loseReplies(page, "**/imports/**");
  await button(page, "Import 1 row").click();
  await button(page, "Try again").click();

  await expect(region(page, "Import")).toContainText("Created1");
  expect(await guild.list("/quests")).toHaveLength(1);
});

test("a refusal counts every problem, and a missing column once", async ({ signedIn }) => {
  const page = await openSheets(signedIn);
  const lines = (count, rest) => Array.from({ length: count }, (_, index) => `h${index},Hunter${rest}\n`).join("");

  await choose(page, `username,name,power\n${lines(500, ",strong")}`);
  await expect(region(page, "Import")).toContainText("The file has 500 problems");
  await expect(region(page, "Import")).toContainText("And 400 more problems");
  expect(await tableOf(page)).toHaveLength(100);

  await choose(page, `username,name\n${lines(72, "")}`);
  await expect(region(page, "Import")).toContainText("The file has 1 problem.");
  expect((await tableOf(page)).map(([, column]) => column)).toEqual(["power"]);
});

test("money under a heading with its coin is read, and what cannot be is refused", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn);
  await choose(page, "username,name,power,external_id\nwren,Wren,55,1.2345678901234568e+18\n");
  expect(await tableOf(page)).toEqual([["2", "external id", expect.stringMatching(/round|digits/)]]);

  await choose(page, 'username,name,power,Money (gp)\nwren,Wren,55,"12,500"\n');
  await importRows(page, 1);
  expect(await guild.list("/hunters")).toMatchObject([{ money_coppers: 125_000_000 }]);
});
