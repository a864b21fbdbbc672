import {
  button,
  dialog,
  expand,
  field,
  fill,
  press,
  questCard,
  region,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const report = (guild, hunter, key, amount) => guild.post("/progress", { hunter_ids: [hunter.id], key, amount });

test("an automatic daily is posted with a streak bonus, fills, and pays by itself", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const master = await signedIn("guildmaster");
  await press(master, "Post a quest");
  await dialog(master).getByText("Subjugation").click();
  await fill(dialog(master), { Title: "Daily cull", Monster: "Wolf", "Monster power": 40 });
  await expand(master, "Tasks");
  await expect(field(master, "Pay by itself when every count is reached")).toBeHidden();
  await fill(master, { "Task 1": "Wolves slain", "Count 1": 10, "Key 1": "wolf", "Counts toward": "dailies" });
  const repeats = await expand(master, "Repeats");
  await field(master, "Each hunter may take it").selectOption("day");
  await field(master, "Pay by itself when every count is reached").check();
  await expect(field(master, "Review the result before paying")).toBeHidden();
  await press(master, "Add a streak bonus");
  await fill(repeats, { "Times in a row": 1 });
  await press(master, "Post quest");
  await expect(repeats.locator(".field-error:not(:empty)")).toHaveCount(1);
  await fill(repeats, { Silver: 3 });
  await submitDialog(master, "Post quest");
  const [quest] = await guild.list("/quests");
  expect(quest).toMatchObject({ automatic: true, counts_toward: "dailies", streak_bonus: [{ streak: 1 }] });
  await visit(master, `quests/${quest.id}`);
  await expect(questCard(master, "Daily cull")).toContainText("3 silver every day");
  await expect(button(master, "Take for a hunter")).toHaveCount(0);

  await report(guild, aria, "wolf", 4);
  const page = await signedIn("aria");
  await expect(region(page, "Goals")).toContainText("Wolves slain 4 of 10");
  await report(guild, aria, "wolf", 6);
  await expect(region(page, "Goals")).toContainText("Done");
  await expect(region(page, "Goals")).toContainText("1 day in a row");
  await visit(page, "board");
  await expect(questCard(page, "Daily cull")).toContainText("It can be done again from");
  await expect(questCard(page, "Daily cull").getByRole("button")).toHaveCount(0);
});

test("an achievement that was posted after the counting is claimed", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await report(guild, aria, "wolf", 12);
  await guild.quest("Wolfbane", "C", { automatic: true, repeat: "once", tasks: [{ key: "wolf", count: 10 }] });
  const page = await signedIn("aria");
  await press(region(page, "Goals"), "Claim: Wolfbane");
  await expect(toasts(page)).toContainText("is complete");
  await expect(region(page, "Goals")).toContainText("Done");
});

test("a counter is ranked, corrected and deleted", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const master = await signedIn("guildmaster");
  await visit(master, `hunters/${aria.id}`);
  await expect(region(master, "Purse and ledger")).toBeVisible();
  await expect(region(master, "Counters")).toBeHidden();

  await report(guild, aria, "wolf", 1200);
  await master.reload();
  await press(region(master, "Counters"), "Correct: wolf");
  await submitDialog(master, "Correct", { "By how many": 100 });
  await expect(region(master, "Counters")).toContainText("1,100");

  await visit(master, "leaderboard");
  await field(master, "Ranked by").selectOption("counter:wolf");
  await expect(master).toHaveURL(/by=counter/);
  await expect(master.locator(".podium")).toContainText("1,100");
  await master.reload();
  await expect(master.locator(".podium")).toContainText("1,100");

  await visit(master, "rewards");
  await press(region(master, "Counters"), "Delete: wolf");
  await submitDialog(master, "Delete", { "Type the name to confirm": "wolf" });
  await expect(region(master, "Counters")).toBeHidden();
});
