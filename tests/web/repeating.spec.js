// Dailies, chains, tasks and loot.

import {
  button,
  complete,
  dialog,
  field,
  fill,
  follow,
  notice,
  press,
  region,
  settled,
  toasts,
  unfold,
} from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { visit } from "./support/tour.js";

const DAY_MS = 86_400_000;

async function startPosting(page, title) {
  await press(page, "Post a quest");
  await dialog(page).getByText("Subjugation").click();
  await fill(dialog(page), { Title: title, Monster: "Wolf", "Monster power": 40 });
}

async function takeAndSubmit(page, title) {
  await press(page, `Take solo: ${title}`);
  await expect(toasts(page)).toContainText(`took “${title}”`);
  await follow(page, "My quests");
  await press(page, `Submit: ${title}`);
  await complete(page, "Submit result");
  await follow(page, "Board");
}

/** A zone where it is now about noon, so that no day turns by itself, and its next midnight. */
async function moveToNoon(guild) {
  const hours = 12 - new Date().getUTCHours();
  const zone = `Etc/GMT${hours > 0 ? "-" : "+"}${Math.abs(hours)}`;
  await guild.call("PUT", "/guild/rulebook", { ...(await guild.get("/guild/rulebook")), time_zone: zone });
  const offset = hours * 3_600_000;
  return new Date(Math.ceil((Date.now() + offset) / DAY_MS) * DAY_MS - offset);
}

test("a daily is done, refused, and offered again the next day", async ({ signedIn, guild, server }) => {
  const midnight = await moveToNoon(guild);
  const aria = await guild.hunter("Aria", 85);
  const master = await signedIn("guildmaster");
  await startPosting(master, "Night watch");
  await unfold(master, "Repeats");
  await field(master, "Each hunter may take it").selectOption("Once a day");
  await unfold(master, "Loot");
  await field(master, "Item 1").selectOption("A new item…");
  await fill(master, { "Name of new item 1": "Ration", "Quantity 1": 2 });
  await complete(master, "Post quest");

  const page = await signedIn("aria", { timezoneId: "Asia/Tokyo" });
  await follow(page, "Board");
  const daily = notice(page, "Night watch");
  await expect(daily).toContainText(/Repeats\s*once a day.*Loot\s*2 × Ration/);
  await takeAndSubmit(page, "Night watch");
  await expect(toasts(page)).toContainText("“Night watch” is complete: 50 copper and 2 × Ration.");
  const inTokyo = midnight.toLocaleTimeString("en", { timeZone: "Asia/Tokyo", timeStyle: "short" });
  await expect(daily).toContainText(
    new RegExp(`can be done again from .* ${inTokyo.replace(/\s/, "\\s")}, in 1[12] hours`),
  );
  await expect(daily.getByRole("button")).toHaveCount(0);
  await follow(page, "For you");
  await expect(region(page, "Solo")).toContainText("Nothing suitable is posted");

  server.sql(`UPDATE deeds SET taken_at = taken_at - interval '1 day' WHERE hunter_id = ${aria.id}`);
  // Any answer that is still on its way tells the page the server's real time again, before it has seen the day turn.
  await expect(async () => {
    await page.clock.setSystemTime((await page.evaluate(() => Date.now())) + DAY_MS);
    await expect(button(page, "Take: Night watch")).toBeVisible({ timeout: 3000 });
  }).toPass({ timeout: 30_000 });
  await follow(page, "Board");
  await takeAndSubmit(page, "Night watch");
  expect([await guild.purse(aria), (await guild.list(`/hunters/${aria.id}/items`))[0].quantity]).toEqual([100, 4]);

  await follow(master, "Quests");
  await master.getByRole("link", { name: "Night watch" }).press("Enter");
  await expect(region(master, "Runs").getByRole("listitem")).toHaveText([/Aria.*Completed/, /Aria.*Completed/]);
});

test("a chain says what unlocks it, and unlocks", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.quest("The first bell", "C");
  const master = await signedIn("guildmaster");
  await startPosting(master, "The second bell");
  await unfold(master, "Prerequisites");
  await press(master, "Choose: The first bell");
  await complete(master, "Post quest");

  await follow(master, "Quests");
  await press(master, "Edit: The first bell");
  const prerequisites = await unfold(master, "Prerequisites");
  await expect(button(master, "Choose: The first bell")).toBeDisabled();
  await press(master, "Choose: The second bell");
  await press(master, "Save changes");
  await expect(prerequisites.locator(".field-error:not(:empty)")).toContainText(/circle/i);

  const page = await signedIn("aria");
  await follow(page, "Board");
  await expect(notice(page, "The second bell").locator(".ineligible")).toContainText("The first bell");
  await expect(button(page, "Take solo: The second bell")).toBeHidden();
  await takeAndSubmit(page, "The first bell");
  await press(page, "Take solo: The second bell");
  await expect(toasts(page)).toContainText("Aria took “The second bell”.");
});

test("a task shows how far it has come, and frees Submit when it is full", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const master = await signedIn("guildmaster");
  await startPosting(master, "The cull");
  const tasks = await unfold(master, "Tasks");
  await fill(master, { "Task 1": "Wolves slain", "Count 1": 0, "Key 1": "wolf", "Task 2": "<b>Den</b> found" });
  await press(master, "Post quest");
  await expect(tasks.locator(".field-error")).not.toBeEmpty();
  await complete(master, "Post quest", { "Count 1": 10 });
  const [quest] = await guild.list("/quests");
  expect(quest.tasks.map(({ key, count }) => [key, count])).toEqual([
    ["wolf", 10],
    ["<b>Den</b> found", 1],
  ]);

  await guild.take(quest, aria);
  const page = await signedIn("aria");
  await follow(page, "My quests");
  await expect(notice(page, "The cull")).toContainText("Wolves slain 0 of 10");
  await expect(button(page, "Submit: The cull")).toBeDisabled();
  await expect(button(page, "Report progress: The cull")).toBeHidden();

  await press(master, "Report progress: The cull");
  await complete(master, "Report", { "How many more": 4 });
  await expect(notice(page, "The cull")).toContainText("Wolves slain 4 of 10");
  await guild.post("/progress", { hunter_ids: [aria.id], key: "wolf", amount: 99 });
  await press(master, "Report progress: The cull");
  await field(master, "Task").selectOption("<b>Den</b> found (0 of 1)");
  await complete(master, "Report");
  await expect(toasts(page)).toContainText("Every task of “The cull” is done.");
  await expect(region(master, "Recent events")).toContainText("Aria finished every task of The cull.");
  await expect(button(page, "Submit: The cull")).toBeEnabled();
  await press(page, "Submit: The cull");
  await complete(page, "Submit result");
  expect(await guild.purse(aria)).toBe(50);
});

test("an edit keeps the terms that it does not touch, and clears those that it empties", async ({
  signedIn,
  guild,
}) => {
  const rope = await guild.post("/items", { name: "Rope" });
  const first = await guild.quest("First", "C");
  const quest = await guild.session("The abbey", 4, {
    loot: [{ item_id: rope.id, quantity: 3 }],
    requires: [first.id],
    tasks: [{ key: "bell", count: 2 }],
    starts_at: "2099-03-08T19:30:15Z",
    min_power_each: 30,
    max_power_each: 90,
  });
  const page = await signedIn("guildmaster", { timezoneId: "America/New_York" });
  await visit(page, `quests/${quest.id}`);
  await expect(region(page, "Prerequisites")).toContainText("First");
  await press(page, "Edit");
  await expect(field(page, "Starts")).toHaveValue("2099-03-08T15:30");
  await expect(dialog(page).locator("summary")).toHaveText(["Loot 3 × Rope", "Prerequisites First", "Tasks bell"]);
  await complete(page, "Save changes", { Title: "The drowned abbey" });
  expect(await guild.get(`/quests/${quest.id}`)).toEqual({ ...quest, title: "The drowned abbey" });

  await settled(page);
  await press(page, "Edit");
  await field(await unfold(page, "Loot"), "Item 1").selectOption("No item");
  await press(await unfold(page, "Prerequisites"), "Remove: First");
  await fill(await unfold(page, "Tasks"), { "Key 1": "" });
  await guild.call("PATCH", `/quests/${quest.id}`, { loot: [{ item_id: rope.id, quantity: 5 }] });
  await fill(page, { Seats: "" });
  await press(page, "Save changes");
  await expect(dialog(page)).toContainText("the loot is now 5 × Rope");
  await complete(page, "Save changes");
  expect(await guild.get(`/quests/${quest.id}`)).toMatchObject({
    loot: [],
    requires: [],
    tasks: [],
    seats: null,
    starts_at: null,
    max_power_each: null,
  });
});

test("a run that is released does not count", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const standing = await guild.quest("Initiation", "C", { repeat: "once" });
  const run = await guild.take(standing, aria);
  const [page, master] = [await signedIn("aria"), await signedIn("guildmaster")];
  await visit(master, `quests/${run.id}`);
  await press(master, "Release");
  await complete(master, "Release quest");
  await expect(toasts(page)).toContainText("released you from “Initiation”. That run does not count.");
  await expect(button(page, "Take: Initiation")).toBeVisible();
  await expect(master.getByRole("heading", { level: 1 })).toHaveText("Initiation");
  await expect(region(master, "Runs")).toContainText("Nobody has taken it yet");
});
