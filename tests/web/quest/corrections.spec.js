import { button, dialog, expand, field, fill, press, region, submitDialog, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

const summary = (page) => dialog(page).getByRole("status");

const spend = (guild, hunter, coppers) =>
  guild.post("/hunters/me/spendings", { memo: "Ale", amount_coppers: coppers }, hunter);

test(
  "a session that paid the wrong player is corrected in its form",
  { tag: "@phone" },
  async ({ signedIn, guild }) => {
    const [aria, bram, cass] = await Promise.all(["Aria", "Bram", "Cass"].map((name) => guild.hunter(name, 50)));
    const [rope, session] = await Promise.all([guild.post("/items", { name: "Rope" }), guild.session("The abbey", 3)]);
    const awards = [{ hunter_id: aria.id, amount_coppers: GOLD, loot: [{ item_id: rope.id, quantity: 2 }] }];
    const ruling = { hunter_ids: [aria.id, bram.id], reward_coppers: 10 * GOLD, result: "The bell rang.", awards };
    await guild.post(`/quests/${session.id}/settle`, ruling);
    await spend(guild, bram, GOLD);
    await guild.call("PATCH", `/hunters/${cass.id}`, { retired: true });
    const page = await signedIn("guildmaster");
    await visit(page, "sessions");
    await expect(region(page, "Past sessions")).toContainText("Aria also received 1 gold and 2 × Rope.");

    await press(page, "Correct: The abbey");
    await expect(field(page, "Recap")).toHaveValue("The bell rang.");
    await expect(summary(page)).toHaveText("Nothing will move.");
    await field(page, "Bram").uncheck();
    await expand(page, "Someone else");
    await press(page, "Add: Cass");
    await fill(await expand(page, "Aria"), { "Quantity 1": 1 });
    await expect(summary(page)).toHaveText(
      "Aria will give back 1 × Rope. Cass will receive 5 gold. Bram will give back 5 gold.",
    );
    await press(page, "Save the correction");
    await expect(dialog(page).getByRole("alert")).toContainText("Bram must give back 5 gold, and has 4 gold.");
    await field(page, "Take what is there, and forgive the rest").check();
    await submitDialog(page, "Save the correction");

    await expect(region(page, "Past sessions")).toContainText("Aria also received 1 gold and 1 × Rope.");
    expect(await Promise.all([aria, bram, cass].map((hunter) => guild.purse(hunter)))).toEqual([6 * GOLD, 0, 5 * GOLD]);
  },
);

test("a correction does not overwrite another officer's", async ({ signedIn, guild }) => {
  const [aria, quest] = await Promise.all([guild.hunter("Aria", 50), guild.quest("Rats", "C")]);
  await guild.completeQuest(quest, aria);
  const page = await signedIn("guildmaster");
  await visit(page, `quests/${quest.id}`);
  await press(region(page, "Settlement"), "Correct");
  await fill(dialog(page), { Result: "Nine rats." });
  await guild.post(`/quests/${quest.id}/amend`, { awards: [{ hunter_id: aria.id, amount_coppers: GOLD }] });

  await press(page, "Save the correction");
  await press(page, "Load the latest");
  await expect(dialog(page).locator("summary", { hasText: "Aria" })).toContainText("1 gold");
  await submitDialog(page, "Save the correction", { Result: "Nine rats." });

  await expect(region(page, "Settlement")).toContainText("Aria also received 1 gold.");
  await expect(region(page, "Record")).toContainText("Nine rats.");
});

test(
  "an award is undone, and taking says what the leaderboard will do",
  { tag: "@phone" },
  async ({ signedIn, guild }) => {
    const aria = await guild.hunter("Aria", 50);
    const award = (reason, coppers, more) =>
      guild.post("/awards", {
        reason,
        earned: true,
        awards: [{ hunter_id: aria.id, amount_coppers: coppers }],
        ...more,
      });
    await award("A slip", GOLD, { as_of: new Date(Date.now() - 86_400_000).toJSON() });
    await award("The siege", 2 * GOLD);
    await guild.call("PATCH", `/hunters/${aria.id}`, { retired: true });
    const page = await signedIn("guildmaster");
    await visit(page, "rewards");

    await press(page, "Undo: Aria received 1 gold");
    await expect(dialog(page)).toContainText("The leaderboard will change");
    await submitDialog(page, "Undo the award");
    await expect(region(page, "Awards").getByRole("listitem").last()).toContainText("Undone");
    await expect(button(page, "Undo: Aria received 1 gold")).toBeHidden();

    await press(page, "Award hunters");
    await press(page, "Choose: Aria");
    await dialog(page).getByText("Take from each").click();
    await fill(page, { Gold: 1, Reason: "A fine" });
    await expect(summary(page)).toHaveText("Aria will lose 1 gold. The leaderboard will not change.");
    await field(page, "Counts on the leaderboard").check();
    await fill(page, { "Counts as of": "2020-02-03T12:00" });
    await expect(summary(page)).toContainText(/The leaderboard will change, as of .*2020/);
    await submitDialog(page, "Write in ledger");
    expect((await guild.list("/awards"))[0].as_of).toContain("2020-02-0");
    expect(await guild.purse(aria)).toBe(GOLD);
  },
);

test("goods are traced through a bag's history and the chronicle", { tag: "@phone" }, async ({ signedIn, guild }) => {
  await guild.changeRulebook({ gifts: true });
  const [aria, bram] = await Promise.all(["Aria", "Bram"].map((name) => guild.hunter(name, 50)));
  const loot = [{ item_id: (await guild.post("/items", { name: "Rope" })).id, quantity: 1 }];
  await guild.post("/awards", { reason: "Found", awards: [{ hunter_id: aria.id, loot }] });
  await guild.post("/hunters/me/gifts", { to_hunter_id: bram.id, loot }, aria);
  const page = await signedIn("guildmaster");

  await visit(page, `hunters/${bram.id}/bag`);
  await expect(region(page, "History")).toContainText("Gift from Aria");
  await visit(page, "chronicle");
  await press(page, "Everyone");
  await press(page, "Choose: Bram");
  await expect(page.locator(".events .row-title")).toHaveText(["Aria gave Bram 1 × Rope.", "Bram joined the guild."]);
});
