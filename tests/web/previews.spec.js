// An import's preview hides nothing, and offers the fix for what it warns of.

import { readFileSync } from "node:fs";
import { button, field, region } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { GOLD } from "./support/guild.js";
import { choose, downloaded, importRows, meaning, openSheets, tableOf, warning } from "./support/sheets.js";

const exported = async (page) =>
  String((await downloaded(page, () => button(page, "Download: hunters").click())).bytes);
const names = async (guild) => (await guild.list("/hunters")).map((hunter) => hunter.name);

test("the rows that will change are listed, with what changes in each", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 60);
  const page = await openSheets(signedIn);
  const recruits = Array.from({ length: 102 }, (_, index) => `r${index},<b>Recruit</b>,30\n`).join("");

  await choose(page, `username,name,power\naria,Aria,85\nbram,Bram,70\n${recruits}`);

  const table = await tableOf(page);
  expect(table).toHaveLength(100);
  expect(table.slice(0, 2)).toEqual([
    ["3", "Bram", "Changes power"],
    ["4", "<b>Recruit</b>", "New"],
  ]);
  await expect(region(page, "Import")).toContainText("And 3 more rows");
});

test("a guessed encoding is quoted, and the right one is picked by its spelling", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn);
  await choose(page, Buffer.from("username,name,power\njiri,Ji\xf8\xed Dvo\xf8\xe1k,55\n", "latin1"));
  await expect(warning(page, "Is this spelt right?")).toContainText(/Ji.í Dvo.ák/);

  await button(page, "Choose the encoding").click();
  await expect(field(page, "Encoding")).toBeFocused();
  await field(page, "Encoding").selectOption({ label: "Jiří Dvořák · Central European (windows-1250)" });
  await expect.poll(() => tableOf(page)).toEqual([["2", "Jiří Dvořák", "New"]]);
  await expect(warning(page, "Is this spelt right?")).toBeHidden();
  await expect(field(page, "Encoding")).toBeFocused();

  await importRows(page, 1);
  expect(await names(guild)).toEqual(["Jiří Dvořák"]);
});

test("a corrected username is offered as a rename", async ({ signedIn, guild }) => {
  const { id } = await guild.hunter("Bram", 60, { username: "bramm" });
  await guild.give({ id }, GOLD);
  const page = await openSheets(signedIn);

  await choose(page, (await exported(page)).replace("bramm", "bram"));
  await expect(warning(page, "A new hunter, or a new username?")).toContainText("bramm");
  await button(page, "Rename instead").click();
  await expect.poll(() => tableOf(page)).toEqual([["2", "Bram", "Changes username"]]);

  await field(page, "Match hunters on the id column").click();
  await button(page, "Rename instead").click();
  await importRows(page, 1);
  expect(await guild.list("/hunters")).toMatchObject([{ id, username: "bram", money_coppers: GOLD }]);
});

test("changed money is a warning, until the file's amounts are asked for", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, GOLD);
  const page = await openSheets(signedIn);

  await choose(page, (await exported(page)).replace("1 gold", "9 gold"));
  await expect(region(page, "Import")).toContainText("It would change nothing. It has 1 warning.");
  await expect(warning(page, "Purses stay as they are")).toContainText("9 gold");
  await button(page, "Use the file’s amounts").click();
  await expect.poll(() => tableOf(page)).toEqual([["2", "Aria", "Changes money"]]);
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

test("everyone who would lose their place in a party is named first", async ({ signedIn, guild }) => {
  const members = [];
  for (const name of ["Aria", "Bram", "Cleo"]) members.push(await guild.hunter(name, 70));
  const party = await guild.party("Dawn Patrol", members);
  const size = async () => (await guild.get(`/parties/${party.id}`)).members.length;
  const page = await openSheets(signedIn);

  await choose(page, "username,name,power,party\nwren,Wren,70,Dawn Patrol\nash,Ash,70,Dawn Patrol\n");
  await expect(warning(page, "Members lose their place").getByRole("listitem")).toContainText(["Aria", "Bram", "Cleo"]);
  await button(page, "Leave all parties as they are").click();
  await expect(region(page, "Import")).toContainText("will be ignored: party");
  await importRows(page, 2);
  expect(await size()).toBe(3);

  await choose(page, "username,party\naria,Dawn Patrol\nbram,Dawn Patrol\n");
  await expect(warning(page, "Members lose their place")).toContainText("Cleo");
  await button(page, "Import").click();
  await expect.poll(size).toBe(2);
});

test("a word for nothing, a skipped row and a missing id are each a warning", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn);
  await choose(page, "username,name,power,party\nwren,Wren,70,NONE\nash,Ash,70,NONE\n");
  await expect(warning(page, "Was this meant to be blank?")).toContainText("NONE");

  await page.getByRole("radio", { name: "Quests" }).check();
  await choose(
    page,
    "title,type,target,rarity,value,state\nHerbs,gathering,Sage,rare,n/a,\nOld,gathering,Rue,rare,,completed\n",
  );
  await expect(warning(page, "Rows are skipped")).toContainText("Row 3");
  await expect(warning(page, "A second import would post these again")).toContainText("external_id");
  await importRows(page, 1);
  expect(await guild.list("/quests")).toMatchObject([{ title: "Herbs", objective: { value: null } }]);
});

test("a table's own headings are read, once told which is the name", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  const page = await openSheets(signedIn);

  await choose(page, "Player,Character,Level,XP,GP,SP,CP\nSam,Wren Ashdown,3,1000,12,3,4\n");
  await expect(region(page, "Import")).toContainText("Nothing was imported");
  await expect(page.getByRole("group", { name: "What do these headings mean?" }).getByRole("combobox")).toHaveCount(2);
  await meaning(page, "Character").selectOption("Name");
  await expect(region(page, "Import")).toContainText("will be ignored: Player");
  await meaning(page, "Player").selectOption("Username");
  await expect(region(page, "Import")).toContainText("To create1");
  await expect(region(page, "Import")).not.toContainText("will be ignored");

  await importRows(page, 1);
  expect(await guild.list("/hunters")).toMatchObject([
    { username: "Sam", name: "Wren Ashdown", power: 3, renown: 1000, money_coppers: 1234 },
  ]);
});

test("any heading can be given a meaning, which a mended file may outlive", async ({ signedIn, guild }) => {
  const page = await openSheets(signedIn);
  await choose(page, 'username,Name,"Hero: first, last",power,Purse\nwren,Sam,Wren Ashdown,55,2.5\n');
  await page.getByText("3 headings recognised").click();
  await meaning(page, "Name").selectOption("Ignore it");
  await meaning(page, "Hero: first, last").selectOption("Name");
  await meaning(page, "Purse").selectOption("Money in gold");
  await expect.poll(() => tableOf(page)).toEqual([["2", "Wren Ashdown", "New"]]);
  await expect(meaning(page, "Name")).toBeVisible();

  await choose(page, "username,Name,Hero,power,Purse\nwren,Sam,Wren Ashdown,55,2.5\n");
  await expect(meaning(page, "Purse")).toHaveValue("money_gold");
  await meaning(page, "Hero").selectOption("Name");
  await importRows(page, 1);
  expect(await guild.list("/hunters")).toMatchObject([{ name: "Wren Ashdown", money_coppers: 2.5 * GOLD }]);
});

for (const name of ["campaign.xlsx", "campaign.ods"]) {
  test(`the roll is picked from the sheets of ${name}`, async ({ signedIn, guild }) => {
    const page = await openSheets(signedIn);
    await choose(page, readFileSync(new URL(`files/${name}`, import.meta.url)), name);
    await expect(region(page, "Import")).toContainText("Nothing was imported");
    await expect(field(page, "Sheet").getByRole("option")).toHaveText(["Notes", "Roll"]);

    await field(page, "Sheet").selectOption("Roll");
    await importRows(page, 2);
    expect(await names(guild)).toEqual(["Jiří Dvořák", "Zoë Marsh"]);
  });
}
