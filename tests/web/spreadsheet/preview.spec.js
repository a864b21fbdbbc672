import { readFileSync } from "node:fs";
import { button, field, region } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";
import { choose, columnSelect, downloaded, importRows, openSheets, tableOf, warning } from "../support/sheets.js";

test("the rows that will change are listed, with what changes in each", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 60);
  const page = await openSheets(signedIn);
  const recruits = Array.from({ length: 102 }, (_, index) => `r${index},<b>Recruit</b>,30\n`).join("");

  await choose(page, `username,name,power\naria,Aria,85\nbram,Bram,70\n${recruits}`);

  const table = await tableOf(page);
  expect(table).toHaveLength(100);
  expect(table.slice(0, 2)).toEqual([
    ["3", "Bram", "Power: 60 → 70"],
    ["4", "<b>Recruit</b>", "New"],
  ]);
  await expect(region(page, "Import")).toContainText("And 3 more rows");
});

const API_SYNTAX = /\b[a-z]+=|\(option/;

const names = async (guild) => (await guild.list("/hunters")).map((hunter) => hunter.name);

test("a file that is not in UTF-8 is read once its spelling is picked", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn);
  await choose(page, Buffer.from("username,name,power\njiri,Ji\xf8\xed Dvo\xf8\xe1k,55\n", "latin1"));
  await expect(region(page, "Import")).toContainText("Which spelling is right?");
  await expect(region(page, "Import")).not.toContainText(API_SYNTAX);

  await button(page, "Jiøí Dvoøák Western European").click();
  await field(page, "Spelling").selectOption({ label: "Jiří Dvořák · Central European" });
  await expect.poll(() => tableOf(page)).toEqual([["2", "Jiří Dvořák", "New"]]);
  await expect(field(page, "Spelling")).toBeVisible();

  await importRows(page, 1);
  expect(await names(guild)).toEqual(["Jiří Dvořák"]);
});

const exported = async (page) =>
  String((await downloaded(page, () => button(page, "Download: hunters").click())).bytes);

test("a new username with a known id is a rename or a new hunter, as chosen", async ({ signedIn, guild }) => {
  const { id } = await guild.hunter("Bram", 60, { username: "bramm" });
  await guild.give({ id }, GOLD);
  const page = await openSheets(signedIn);

  await choose(page, (await exported(page)).replace("bramm", "bram"));
  await expect(region(page, "Import")).toContainText("renames them or makes a new hunter");
  await button(page, "Make new hunters").click();
  await expect.poll(() => tableOf(page)).toEqual([["2", "Bram", "New"]]);

  await field(page, "Ignore the id column").click();
  await button(page, "Rename them").click();
  await expect.poll(() => tableOf(page)).toEqual([["2", "Bram", "Username: bramm → bram"]]);
  await importRows(page, 1);
  expect(await guild.list("/hunters")).toMatchObject([{ id, username: "bram", money_coppers: GOLD }]);
});

test("an old roster undoes no play and revives nobody, until that is asked for", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  await guild.hunter("Aria", 10);
  await guild.call("DELETE", `/hunters/${(await guild.hunter("Bram", 1)).id}`);
  const page = await openSheets(signedIn);

  await choose(page, "username,name,level,XP\naria,Aria,1,0\nbram,Bram,1,0\n");
  await expect(region(page, "Import")).toContainText("It would change nothing. It has 3 warnings.");
  await expect(warning(page, "What was played stays as it is")).toContainText(/level 10.*level 1\./);
  await expect(region(page, "Import")).not.toContainText(API_SYNTAX);
  await button(page, "Use the file’s values").click();
  await expect(page.getByRole("cell", { name: "Level: 10 → 1" })).toBeVisible();
  await button(page, "Create them anew").click();

  await importRows(page, 2);
  expect(await guild.list("/hunters")).toMatchObject([{ power: 1, renown: 0 }, { name: "Bram" }]);
});

test("a missing rank is asked for", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  const page = await openSheets(signedIn, "Quests");

  await choose(page, "title,target\nThe ford,Bandits\n");
  await expect(region(page, "Import")).toContainText("Nothing was imported");
  await expect(region(page, "Import")).not.toContainText(API_SYNTAX);
  await field(page, "Rank").selectOption("tier2");

  await importRows(page, 1);
  expect(await guild.list("/quests")).toMatchObject([{ rank: "tier2" }]);
});

test("changed money is a warning, until the file's amounts are asked for", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, GOLD);
  const page = await openSheets(signedIn);

  await choose(page, (await exported(page)).replace("1 gold", "9 gold"));
  await expect(region(page, "Import")).toContainText("It would change nothing. It has 1 warning.");
  await expect(warning(page, "Purses stay as they are")).toContainText("9 gold");
  await expect(region(page, "Import")).not.toContainText(API_SYNTAX);
  await button(page, "Use the file’s amounts").click();
  await expect.poll(() => tableOf(page)).toEqual([["2", "Aria", "Money: 1 gold → 9 gold"]]);
  expect(await guild.purse(aria)).toBe(GOLD);

  await importRows(page, 1);
  expect(await guild.purse(aria)).toBe(9 * GOLD);
});

test("an officer is offered no fix and no links that they may not use", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85, { permissions: ["roster"] });
  await guild.hunter("Bram", 60);
  const page = await signedIn("aria");
  await page.goto(`${guild.link}#/spreadsheets`);

  await choose(page, "username,name,power,money\nbram,Bram,60,9 gold\nwren,Wren,55,\n");
  await expect(warning(page, "Purses stay as they are")).toContainText("Only someone who may give rewards");
  await expect(button(page, "Use the file’s amounts")).toBeHidden();
  await importRows(page, 1);
  await expect(region(page, "Import")).toContainText("Ask the Guild Master for the links");
});

test("a word for nothing, a skipped row and a missing id are each a warning", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn);
  await choose(page, "username,name,power,party\nwren,Wren,70,NONE\nash,Ash,70,NONE\n");
  await expect(warning(page, "Was this meant to be blank?")).toContainText("NONE");

  await guild.quest("Herbs", "S");
  await page.getByRole("radio", { name: "Quests" }).check();
  await choose(
    page,
    "title,type,target,rarity,value,state\nHerbs,gathering,Sage,rare,n/a,\nOld,gathering,Rue,rare,,completed\n",
  );
  await expect(warning(page, "Rows are skipped")).toContainText("Row 3");
  await expect(warning(page, "The board has quests with these titles")).toContainText("Row 2");
  await importRows(page, 1);
  expect(await guild.list("/quests")).toMatchObject([{ rank: "S" }, { title: "Herbs", objective: { value: null } }]);
});

test("a table's own headings are read, once told which is the name", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  await guild.changeRulebook({ characters: null });
  const page = await openSheets(signedIn);

  await choose(page, "Player,Character,Level,XP,GP,SP,CP\nSam,Wren Ashdown,3,1000,12,3,4\n");
  await expect(region(page, "Import")).toContainText("Nothing was imported");
  await expect(region(page, "Import")).not.toContainText(API_SYNTAX);
  await expect(page.getByRole("group", { name: "What do these headings mean?" }).getByRole("combobox")).toHaveCount(2);
  await columnSelect(page, "Character").selectOption("Name");
  await expect(region(page, "Import")).toContainText("will be ignored: Player");
  await columnSelect(page, "Player").selectOption("Username");
  await expect(region(page, "Import")).toContainText("To create1");
  await expect(region(page, "Import")).not.toContainText("will be ignored");

  await importRows(page, 1);
  expect(await guild.list("/hunters")).toMatchObject([
    { username: "Sam", name: "Wren Ashdown", power: 3, renown: 1000, money_coppers: 1234 },
  ]);
});

test("any heading can be given a meaning, which is kept for a corrected file @phone", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn);
  await choose(page, 'username,Name,"Hero: first, last",power,Purse\nwren,Sam,Wren Ashdown,55,2.5\n');
  await page.getByText("3 headings recognised").click();
  await columnSelect(page, "Name").selectOption("Ignore it");
  await columnSelect(page, "Hero: first, last").selectOption("Name");
  await columnSelect(page, "Purse").selectOption("Money in gold");
  await expect.poll(() => tableOf(page)).toEqual([["2", "Wren Ashdown", "New"]]);
  await expect(columnSelect(page, "Name")).toBeVisible();

  await choose(page, "username,Name,Hero,power,Purse\nwren,Sam,Wren Ashdown,55,2.5\n");
  await expect(columnSelect(page, "Purse")).toHaveValue("money_gold");
  await columnSelect(page, "Hero").selectOption("Name");
  await importRows(page, 1);
  expect(await guild.list("/hunters")).toMatchObject([{ name: "Wren Ashdown", money_coppers: 2.5 * GOLD }]);
});

for (const name of ["campaign.xlsx", "campaign.ods"]) {
  test(`the roll is found among the sheets of ${name}`, async ({ signedIn, guild }) => {
    const page = await openSheets(signedIn);
    await choose(page, readFileSync(new URL(`../files/${name}`, import.meta.url)), name);
    await expect(field(page, "Sheet")).toHaveValue("Roll");
    await expect(field(page, "Sheet").getByRole("option")).toHaveText(["Notes", "Roll"]);

    await field(page, "Sheet").selectOption("Notes");
    await expect(region(page, "Import")).toContainText("Nothing was imported");
    await expect(region(page, "Import")).not.toContainText(API_SYNTAX);
    await field(page, "Sheet").selectOption("Roll");
    await importRows(page, 2);
    expect(await names(guild)).toEqual(["Jiří Dvořák", "Zoë Marsh"]);
  });
}
