import {
  button,
  dialog,
  expand,
  field,
  fill,
  followLink,
  press,
  questCard,
  region,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const DAY_MS = 86_400_000;

async function startPosting(page, title) {
  await press(page, "Post a quest");
  await dialog(page).getByText("Subjugation").click();
  await fill(dialog(page), { Title: title, Monster: "Wolf", "Monster power": 40 });
}

async function takeAndSubmit(page, title) {
  await press(page, `Take solo: ${title}`);
  await expect(toasts(page)).toContainText(`took “${title}”`);
  await followLink(page, "My quests");
  await press(page, `Submit: ${title}`);
  await submitDialog(page, "Submit result");
  await followLink(page, "Board");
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
  await expand(master, "Repeats");
  await field(master, "Each hunter may take it").selectOption("Once a day");
  await expand(master, "Loot");
  await field(master, "Item 1").selectOption("A new item…");
  await fill(master, { "Name of new item 1": "Ration", "Quantity 1": 2 });
  await submitDialog(master, "Post quest");

  const page = await signedIn("aria", { timezoneId: "Asia/Tokyo" });
  await followLink(page, "Board");
  const daily = questCard(page, "Night watch");
  await expect(daily).toContainText(/Repeats\s*once a day.*Loot\s*2 × Ration/);
  await takeAndSubmit(page, "Night watch");
  await expect(toasts(page)).toContainText("“Night watch” is complete: 50 copper and 2 × Ration.");
  const inTokyo = midnight.toLocaleTimeString("en", { timeZone: "Asia/Tokyo", timeStyle: "short" });
  await expect(daily).toContainText(
    new RegExp(`can be done again from .* ${inTokyo.replace(/\s/, "\\s")}, in 1[12] hours`),
  );
  await expect(daily.getByRole("button")).toHaveCount(0);
  await followLink(page, "For you");
  await expect(region(page, "Solo")).toContainText("Nothing suitable is posted");

  server.sql(`UPDATE last_completions SET taken_at = taken_at - interval '1 day' WHERE hunter_id = ${aria.id}`);
  // Any answer that is still on its way tells the page the server's real time again, before it has seen the day turn.
  await expect(async () => {
    await page.clock.setSystemTime((await page.evaluate(() => Date.now())) + DAY_MS);
    await expect(button(page, "Take: Night watch")).toBeVisible({ timeout: 3000 });
  }).toPass({ timeout: 30_000 });
  await followLink(page, "Board");
  await takeAndSubmit(page, "Night watch");
  expect([await guild.purse(aria), (await guild.list(`/hunters/${aria.id}/items`))[0].quantity]).toEqual([100, 4]);

  await followLink(master, "Quests");
  await master.getByRole("link", { name: "Night watch" }).press("Enter");
  await expect(region(master, "Runs").getByRole("listitem")).toHaveText([/Aria.*Completed/, /Aria.*Completed/]);
});

test("a run that is released does not count", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const repeatable = await guild.quest("Initiation", "C", { repeat: "once" });
  const run = await guild.take(repeatable, aria);
  const [page, master] = [await signedIn("aria"), await signedIn("guildmaster")];
  await visit(master, `quests/${run.id}`);
  await press(master, "Release");
  await submitDialog(master, "Release quest");
  await expect(toasts(page)).toContainText("released you from “Initiation”. That run does not count.");
  await expect(button(page, "Take: Initiation")).toBeVisible();
  await expect(master.getByRole("heading", { level: 1 })).toHaveText("Initiation");
  await expect(region(master, "Runs")).toContainText("Nobody has taken it yet");
});
