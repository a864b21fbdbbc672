import {
  button,
  dialog,
  fill,
  followLink,
  isUncovered,
  loseReplies,
  questCard,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

async function shopper(guild, signedIn) {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, 100);
  await guild.stock("Cap", 10);
  const page = await signedIn("aria");
  await followLink(page, "Shop");
  return { aria, page };
}

test("trying again after a lost reply does not pay twice", async ({ signedIn, guild }) => {
  const { aria, page } = await shopper(guild, signedIn);
  await loseReplies(page, "**/buy");

  await button(page, "Buy: Cap").click();
  await expect(toasts(page)).toContainText("cannot be reached");
  await button(page, "Buy: Cap").click();
  await expect(toasts(page)).toContainText("Cap is yours");

  expect(await guild.purse(aria)).toBe(90);
});

test("a screen shows that it is loading, then why it failed, and recovers", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await page.route("**/events/stream", (route) => route.abort());
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("Reconnecting");
  const waiting = [];
  await page.route("**/api/v1/hunters?*", (route) => waiting.push(route), { times: 1 });

  await followLink(page, "Hunters");
  await expect(page.getByText("Loading…")).toBeVisible();
  await expect.poll(() => waiting.length).toBe(1);
  await waiting[0].fulfill({ status: 503, json: { code: "unavailable", detail: "The database is away." } });
  await expect(page.getByRole("alert")).toContainText("The database is away.");
  await button(page, "Try again").click();
  await expect(page.getByText("The roll is empty")).toBeVisible();
});

/** Skips the pauses between the app's retries until this toast appears. */
function expectAfterRetries(page, text) {
  return expect(async () => {
    await page.clock.fastForward(1500);
    await expect(toasts(page)).toContainText(text, { timeout: 200 });
  }).toPass({ intervals: [0], timeout: 20_000 });
}

test("a purchase whose reply is lost is confirmed, and the next is a new one", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, 100);
  await guild.stock("Cap", 10);
  const page = await signedIn("aria");
  await followLink(page, "Shop");
  await page.clock.install();

  await loseReplies(page, "**/buy");
  await button(page, "Buy: Cap").click();
  await expectAfterRetries(page, "Cap is yours. You have 90 copper left.");

  await loseReplies(page, "**/buy", 3);
  await button(page, "Buy: Cap").click();
  await expectAfterRetries(page, "may have gone through");
  expect(await guild.purse(aria)).toBe(80);

  await button(page, "Buy: Cap").click();
  await expect(toasts(page)).toContainText("70 copper left");
  expect(await guild.purse(aria)).toBe(70);
});

test("a quest is really taken and submitted again after those replies were lost", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const path = `/quests/${(await guild.quest("Rats", "C", { needs_review: true })).id}`;
  const state = async () => (await guild.get(path)).state;
  const page = await signedIn("aria");

  await loseReplies(page, "**/take");
  await button(page, "Take: Rats").click();
  await expect(questCard(page, "Rats")).toHaveCount(0);
  await page.mouse.move(1, 1);
  await guild.post(`${path}/abandon`, {}, aria);
  await button(page, "Take: Rats").click();
  await expect.poll(state).toBe("taken");

  await followLink(page, "My quests");
  await loseReplies(page, "**/submit");
  await button(page, "Submit: Rats").click();
  await button(page, "Submit result").click();
  await expect(dialog(page).getByRole("alert")).toContainText("cannot be reached");
  await guild.post(`${path}/reject`, { note: "Again." });
  await submitDialog(page, "Submit result");
  expect(await state()).toBe("submitted");
});

test("a form sent again after a lost reply acts once, and a new form acts anew", async ({ signedIn, guild }) => {
  const hero = `/hunters/${(await guild.hunter("Aria", 85)).id}/hero`;
  const { health } = await guild.post(hero, { class: "warrior" });
  const page = await signedIn("guildmaster");
  await visit(page, hero.slice(1));

  await loseReplies(page, "**/damage");
  await button(page, "Deal damage").click();
  await fill(dialog(page), { Amount: 10 });
  await button(dialog(page), "Deal damage").click();
  await expect(dialog(page)).toContainText("may have gone through");
  await submitDialog(page, "Deal damage");
  await expect(page.getByRole("meter", { name: "Health" })).toHaveAttribute("aria-valuenow", String(health - 10));

  await button(page, "Deal damage").click();
  await submitDialog(page, "Deal damage", { Amount: 10 });
  expect((await guild.get(hero)).health).toBe(health - 20);
});

test("a save that fails after its dialog was closed says so, in front of the next dialog @phone", async ({
  signedIn,
}) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Hunters");
  const waiting = [];
  await page.route("**/api/v1/hunters", (route) => waiting.push(route));

  await button(page, "Enrol a hunter").click();
  await fill(dialog(page), { Name: "Wren", Username: "wren", Power: 5 });
  await button(page, "Enrol hunter").click();
  await button(page, "Cancel").click();
  await button(page, "Enrol a hunter").click();
  await waiting[0].continue();

  await expect(toasts(page)).toContainText(/Enrol a hunter: nothing was saved. Power: Must be from 21/);
  expect(await isUncovered(page.locator(".toast"))).toBe(true);
  await button(page, "Dismiss").click();
  await expect(toasts(page)).toBeEmpty();
});

test("a server that hangs is given up on, and does not block signing out", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Settings");
  await button(page, "Make a key").click();
  await page.route("**/api/v1/**", () => {});
  // Shortens the app's timeout, which Playwright's clock does not control.
  await page.evaluate(() => {
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (milliseconds) => timeout(milliseconds / 20);
  });

  await fill(dialog(page), { Name: "Bot" });
  await button(page, "Make key").click();
  await expect(dialog(page).getByRole("alert")).toContainText("cannot be reached");
  await expect(button(page, "Make key")).toBeEnabled();
  await button(page, "Cancel").click();
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();
});
