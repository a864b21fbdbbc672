import { button, dialog, followLink, openAndSignIn, press, region, settled, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const bell = (page, unread) => button(page, unread ? `Notifications: ${unread} unread` : "Notifications");
const listed = (page) => dialog(page).locator(".row-title");

test("the bell has what happened while a player was away, to any character, until it is over @phone", async ({
  signedIn,
  guild,
}) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(await guild.hunter("Pip", 50, { player_id: aria.id }), 5, "<b>Luck</b>");
  const quest = await guild.submittedQuest("Rats", aria);
  await guild.post(`/quests/${quest.id}/reject`, { note: "Again." });
  const page = await signedIn("aria");

  await bell(page, 2).click();
  await expect(listed(page)).toHaveText([
    "“Rats” was sent back by the Guild Master: “Again.”",
    "For Pip: The Guild Master added 5 copper to your purse: “<b>Luck</b>”",
  ]);
  await expect(page.locator(".bell .badge")).toHaveCount(0);
  await expect(dialog(page).getByText("New", { exact: true })).toHaveCount(2);
  await dialog(page).getByRole("link").press("Enter");
  await expect(button(page, "Submit: Rats")).toBeVisible();

  await guild.post(`/quests/${quest.id}/settle`);
  await toasts(page).getByText("“Rats” is complete, and you received 50 copper.").click();
  await expect(listed(page)).toHaveText([/is complete/, /For Pip/]);
  await expect(dialog(page).getByText("New", { exact: true })).toHaveCount(1);
  await expect(page.locator(".bell .badge")).toHaveCount(0);
});

test("a reviewer's bell counts the work that waits", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const page = await signedIn("guildmaster");
  await expect(bell(page)).toBeVisible();

  await guild.submittedQuest("Rats", aria);
  await expect(toasts(page)).toHaveText("“Rats” by Aria waits for review.");
  await expect(bell(page, 1)).toBeVisible();
  await press(region(page, "Waiting for review"), "Approve: Rats");
  await bell(page).click();
  await expect(dialog(page)).toContainText("Nothing yet");
});

test("notifications count as read only once all the unread ones have been shown", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  for (let coppers = 1; coppers <= 21; coppers++) await guild.give(aria, coppers);
  const page = await signedIn("aria");

  await bell(page, 21).click();
  await expect(button(page, "Mark all as read")).toBeVisible();
  await expect(page.locator(".bell .badge")).toHaveText("21");
  await press(dialog(page), "Next");
  await expect(page.locator(".bell .badge")).toHaveCount(0);
});

test("a toast covers neither a list nor a dialog, however long it is @phone", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  for (let number = 1; number <= 12; number++) await guild.quest(`Quest ${number}`, "C");
  const page = await signedIn("aria");
  await followLink(page, "Board");
  await settled(page);
  const gapBelowToast = async (selector, edge) => {
    const [toast, other] = [await page.locator(".toast").boundingBox(), await page.locator(selector).boundingBox()];
    return edge(other) - (toast.y + toast.height);
  };

  await page.evaluate(() => scrollTo(0, 600));
  await guild.give(aria, 1, "A long reason. ".repeat(20));
  await expect(toasts(page)).toContainText("A long reason.");
  await expect.poll(() => gapBelowToast(".header-bar", ({ y, height }) => y + height)).toBeGreaterThanOrEqual(0);
  expect((await page.locator(".header-bar").boundingBox()).y).toBe(0);

  await bell(page, 1).press("Enter");
  await expect.poll(() => gapBelowToast("dialog", ({ y }) => y)).toBeGreaterThanOrEqual(0);
});

test("a notification's toast waits until the open dialog is closed", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const page = await signedIn("aria");
  await followLink(page, "Profile");
  await press(page, "Change password");

  await guild.give(aria, 1);
  await expect(page.locator(".bell .badge")).toHaveText("1");
  await expect(toasts(page)).toBeEmpty();
  await page.keyboard.press("Escape");
  await expect(toasts(page)).toContainText("added 1 copper to your purse");
});

test("another character's notification, and an edit, reach the bell without waiting for a poll", async ({
  newBrowser,
  guild,
}) => {
  const aria = await guild.hunter("Aria", 85);
  const pip = await guild.hunter("Pip", 50, { player_id: aria.id });
  const page = await newBrowser();
  await page.addInitScript(() => (window.setInterval = () => 0));
  await Promise.all([page.waitForResponse("**/events/stream"), openAndSignIn(page, guild, "aria")]);
  await expect(bell(page)).toBeVisible();

  await guild.call("PATCH", `/hunters/${aria.id}`, { power: 90 });
  await expect(toasts(page)).toContainText("changed your power from 85 to 90");
  await guild.give(pip, 5);
  await expect(bell(page, 2)).toBeVisible();
});
