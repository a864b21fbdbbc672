import { expect, test } from "./support/fixtures.js";
import { visit } from "./support/tour.js";

const READING = ["Run the audit", "Everyone", "Download"];

// What each adds to `read`.
const BUTTONS = {
  read: [],
  quests: ["Post a quest", "Edit", "Delete", "Release", "Download a sample"],
  review: ["Approve", "Reject", "Release"],
  roster: ["Enrol a hunter", "Edit", "Delete", "Retire", "Add a character", "Download a sample"],
  rewards: ["Adjust treasury", "Adjust purse", "Create a hero", "Download a sample"],
  act: ["Take for a hunter"],
  settings: ["Edit guild", "Copy", "Add a webhook"],
};

test("each permission brings its own buttons, and no screen asks for more", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.handIn("Cellar rats", bram);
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
