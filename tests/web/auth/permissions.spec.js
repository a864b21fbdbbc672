import { button, followLink, region, settled, submitDialog, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const READING = ["Run the audit", "Everyone", "Download", "Take solo"];

// What each adds to `read`.
const BUTTONS = {
  read: [],
  quests: ["Post a quest", "Edit", "Delete", "Release", "Download a sample"],
  review: ["Approve", "Reject", "Release"],
  roster: ["Enrol a hunter", "Edit", "Remove", "Delete", "Retire", "Add a character", "Download a sample"],
  rewards: ["Adjust treasury", "Adjust purse", "Create a hero", "Download a sample"],
  act: ["Take for a hunter"],
  settings: ["Edit guild", "Copy", "Add a webhook"],
};

test("each permission brings its own buttons, and no screen asks for more", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.submittedQuest("Cellar rats", bram);
  const quest = await guild.quest("Barn owls", "C");
  await guild.take(await guild.quest("Attic bats", "C"), await guild.hunter("Cyril", 60));
  const page = await signedIn("aria");
  const refusals = [];
  page.on("response", (response) => response.status() === 403 && refusals.push(response.url()));
  const ofBram = ["", "/hero", "/quests", "/account"].map((tab) => `hunters/${bram.id}${tab}`);
  const screens = ["office", `quests/${quest.id}`, "hunters", ...ofBram, "ledger", "spreadsheets", "settings"];

  for (const [permission, expected] of Object.entries(BUTTONS)) {
    await guild.call("PATCH", `/hunters/${aria.id}`, { permissions: [...new Set(["read", permission])] });
    await page.reload();
    await page.getByRole("link", { name: "Office" }).waitFor();
    const offered = new Set();
    for (const screen of screens) {
      await visit(page, screen);
      for (const label of await page.locator("main button").evaluateAll((all) => all.map((it) => it.dataset.key))) {
        offered.add(label);
      }
    }
    expect.soft([...offered].sort(), permission).toEqual([...READING, ...expected].sort());
  }
  expect(refusals).toEqual([]);
});

const heading = (page, name) => page.getByRole("heading", { name, exact: true });

const permit = (guild, hunter, permissions) => guild.call("PATCH", `/hunters/${hunter.id}`, { permissions });

test("permissions that are granted reach the hunter's open page", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const [master, page] = [await signedIn("guildmaster"), await signedIn("aria")];
  await master.goto(`${guild.link}#/hunters/${aria.id}/account`);
  await button(master, "Set permissions").click();
  await button(master, "Moderator").click();
  await submitDialog(master, "Save changes");
  expect((await guild.get(`/hunters/${aria.id}`)).permissions).toEqual(["review", "roster"]);
  await followLink(page, "Office");
  await button(page, "Dismiss").click();
});

test("an officer approves another's quest, but not their own", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85, { permissions: ["review", "roster"] });
  await guild.submittedQuest("Attic bats", aria);
  const bram = await guild.hunter("Bram", 60);
  await guild.submittedQuest("Cellar rats", bram);
  const page = await signedIn("aria");
  await followLink(page, "Office");
  await expect(button(page, "Approve: Cellar rats")).toBeVisible();
  await expect(button(page, "Approve: Attic bats")).toBeHidden();
  await button(page, "Approve: Cellar rats").press("Enter");
  await expect(region(page, "Recent events")).toContainText(/Bram completed Cellar rats[^·]*· by Aria/);
  expect([await guild.purse(aria), await guild.purse(bram)]).toEqual([0, 50]);
  await expect(button(page, "Post a quest")).toBeHidden();
  await expect(page.getByRole("link", { name: "Settings" })).toBeHidden();
  await followLink(page, "Ledger");
  await expect(region(page, "Transfers")).toContainText("by Aria");
  await expect(button(page, "Adjust treasury")).toBeHidden();
});

test("an officer who loses their permissions is taken off the officers' screens", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85, { permissions: ["review", "roster"] });
  const page = await signedIn("aria");
  await followLink(page, "Office");
  await followLink(page, "Ledger");
  await expect(heading(page, "The ledger")).toBeVisible();
  await settled(page);
  await permit(guild, aria, []);
  await expect(heading(page, "The ledger")).toBeHidden({ timeout: 2000 });
  await expect(page.getByRole("link", { name: "Office" })).toBeHidden();
  await expect(heading(page, "For you")).toBeVisible();
});
