import { button, complete, dialog, field, fill, follow, notice, toasts } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";

test("two browsers race for one quest, and exactly one gets it", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 90);
  const quest = await guild.quest("Bridge troll", "B");
  const pages = { Aria: await signedIn("aria"), Bram: await signedIn("bram") };

  // Neither request leaves until both hunters have pressed the button.
  const waiting = [];
  for (const page of Object.values(pages)) {
    await page.route("**/take", (route) => waiting.push(route));
    await button(page, "Take: Bridge troll").click();
  }
  await expect.poll(() => waiting.length).toBe(2);
  await Promise.all(waiting.map((route) => route.continue()));

  await expect.poll(async () => (await guild.get(`/quests/${quest.id}`)).state).toBe("taken");
  const winner = (await guild.get(`/quests/${quest.id}`)).status;
  await Promise.all(
    Object.entries(pages).map(async ([name, page]) => {
      await expect(toasts(page)).toContainText(name === winner ? `${name} took` : "has left the board");
      await expect(notice(page, "Bridge troll")).toHaveCount(0);
    }),
  );
});

test("the board follows others' changes without touching focus or typing", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const bram = await guild.hunter("Bram", 90);
  const first = await guild.quest("Rats in the cellar", "C");
  await guild.quest("Rats in the attic", "C");
  const page = await signedIn("aria");
  await follow(page, "Board");

  await button(page, "Take solo: Rats in the attic").focus();
  await guild.take(first, bram);
  await expect(notice(page, "Rats in the cellar")).toHaveCount(0);
  await expect(button(page, "Take solo: Rats in the attic")).toBeFocused();

  await field(page, "Search by title").pressSequentially("Rats in");
  await guild.quest("Rats in the well", "C");
  await expect(notice(page, "Rats in the well")).toBeVisible();
  await page.keyboard.type(" the w");
  await expect(page.getByRole("article").getByRole("heading")).toHaveText(["Rats in the well"]);
});

test("a stream that ends is resumed from its last event", async ({ signedIn, guild }) => {
  await guild.quest("Cellar rats", "C");
  const [event] = await guild.list("/events?order=desc&limit=1");
  const page = await signedIn("guildmaster");
  await follow(page, "Quests");
  const body = `id: ${event.cursor}\ndata: ${JSON.stringify(event)}\n\n`;
  await page.route("**/events/stream", (route) => route.fulfill({ contentType: "text/event-stream", body }), {
    times: 1,
  });

  await Promise.all([
    page.waitForRequest((request) => request.headers()["last-event-id"] === event.cursor),
    page.reload(),
  ]);

  await guild.quest("Bridge troll", "B");
  await expect(notice(page, "Bridge troll")).toBeVisible();
});

test("a stream that ends before any event is resumed from its first frame", async ({ signedIn, guild }) => {
  await guild.quest("Cellar rats", "C");
  const [{ cursor }] = await guild.list("/events?order=desc&limit=1");
  const page = await signedIn("guildmaster");
  await follow(page, "Quests");
  const body = `id: ${cursor}\n\n`;
  await page.route("**/events/stream", (route) => route.fulfill({ contentType: "text/event-stream", body }), {
    times: 1,
  });

  await Promise.all([page.waitForRequest((request) => request.headers()["last-event-id"] === cursor), page.reload()]);

  await guild.quest("Bridge troll", "B");
  await expect(notice(page, "Bridge troll")).toBeVisible();
  await expect(page.getByText("Out of touch")).toBeHidden();
});

test("a stream whose position has been pruned starts afresh", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await follow(page, "Quests");
  const expired = (request) => request.headers()["last-event-id"] === "pruned";
  await page.route("**/events/stream", (route) =>
    expired(route.request()) ? route.fulfill({ status: 410, json: { code: "cursor_expired" } }) : route.continue(),
  );
  const firstFrame = { contentType: "text/event-stream", body: "id: pruned\n\n" };
  await page.route("**/events/stream", (route) => route.fulfill(firstFrame), { times: 1 });

  await Promise.all([page.waitForRequest(expired), page.reload()]);

  await guild.quest("Bridge troll", "B");
  await expect(notice(page, "Bridge troll")).toBeVisible();
});

test("an edit or a deletion made on stale data is caught", async ({ signedIn, guild }) => {
  const path = `/quests/${(await guild.quest("Troll", "B")).id}`;
  const page = await signedIn("guildmaster");
  await follow(page, "Quests");

  await button(page, "Edit: Troll").click();
  await fill(dialog(page), { Title: "Giant", Description: "Mine" });
  await guild.call("PATCH", path, { title: "Ogre" });
  await expect(page.locator("article")).toContainText("Ogre");
  await button(page, "Save changes").click();
  await expect(dialog(page)).toContainText("changed since you opened it");
  await expect(field(page, "Description")).toHaveValue("Mine");
  await expect(dialog(page)).toContainText("title is now “Ogre”");
  await complete(page, "Save changes", { Title: "Ogre" });
  expect(await guild.get(path)).toMatchObject({ title: "Ogre", description: "Mine" });

  await button(page, "Delete: Ogre").click();
  await dialog(page).waitFor();
  await guild.call("PATCH", path, { title: "Giant" });
  await button(dialog(page), "Delete").click();
  await expect(dialog(page)).toContainText("changed since you opened it");
  expect(await guild.list("/quests")).toHaveLength(1);
  await button(page, "Load the latest").click();
  await expect(dialog(page).getByRole("heading")).toHaveText("Delete “Giant”?");
});
