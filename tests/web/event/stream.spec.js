import { button, field, followLink, questCard } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the board follows others' changes without touching focus or typing", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const bram = await guild.hunter("Bram", 90);
  const first = await guild.quest("Rats in the cellar", "C");
  await guild.quest("Rats in the attic", "C");
  const page = await signedIn("aria");
  await followLink(page, "Board");

  await button(page, "Take solo: Rats in the attic").focus();
  await guild.take(first, bram);
  await expect(questCard(page, "Rats in the cellar")).toHaveCount(0);
  await expect(button(page, "Take solo: Rats in the attic")).toBeFocused();

  await field(page, "Search by title").pressSequentially("Rats in");
  await guild.quest("Rats in the well", "C");
  await expect(questCard(page, "Rats in the well")).toBeVisible();
  await page.keyboard.type(" the w");
  await expect(page.getByRole("article").getByRole("heading")).toHaveText(["Rats in the well"]);
});

test("a stream that ends is resumed from its last event", async ({ signedIn, guild }) => {
  await guild.quest("Cellar rats", "C");
  const [event] = await guild.list("/events?order=desc&limit=1");
  const page = await signedIn("guildmaster");
  await followLink(page, "Quests");
  const body = `id: ${event.cursor}\ndata: ${JSON.stringify(event)}\n\n`;
  await page.route("**/events/stream", (route) => route.fulfill({ contentType: "text/event-stream", body }), {
    times: 1,
  });

  await Promise.all([
    page.waitForRequest((request) => request.headers()["last-event-id"] === event.cursor),
    page.reload(),
  ]);

  await guild.quest("Bridge troll", "B");
  await expect(questCard(page, "Bridge troll")).toBeVisible();
});

test("a stream that ends before any event is resumed from its first frame", async ({ signedIn, guild }) => {
  await guild.quest("Cellar rats", "C");
  const [{ cursor }] = await guild.list("/events?order=desc&limit=1");
  const page = await signedIn("guildmaster");
  await followLink(page, "Quests");
  const body = `id: ${cursor}\n\n`;
  await page.route("**/events/stream", (route) => route.fulfill({ contentType: "text/event-stream", body }), {
    times: 1,
  });

  await Promise.all([page.waitForRequest((request) => request.headers()["last-event-id"] === cursor), page.reload()]);

  await guild.quest("Bridge troll", "B");
  await expect(questCard(page, "Bridge troll")).toBeVisible();
  await expect(page.getByText("Out of touch")).toBeHidden();
});

test("a stream whose position has been pruned starts afresh", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Quests");
  const expired = (request) => request.headers()["last-event-id"] === "pruned";
  await page.route("**/events/stream", (route) =>
    expired(route.request()) ? route.fulfill({ status: 410, json: { code: "cursor_expired" } }) : route.continue(),
  );
  const firstFrame = { contentType: "text/event-stream", body: "id: pruned\n\n" };
  await page.route("**/events/stream", (route) => route.fulfill(firstFrame), { times: 1 });

  await Promise.all([page.waitForRequest(expired), page.reload()]);

  await guild.quest("Bridge troll", "B");
  await expect(questCard(page, "Bridge troll")).toBeVisible();
});
