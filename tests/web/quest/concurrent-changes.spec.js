import {
  amount,
  blockEventStream,
  button,
  dialog,
  fill,
  questCard,
  region,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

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
      await expect(questCard(page, "Bridge troll")).toHaveCount(0);
    }),
  );
});

test("an approval of one hunter's result does not pay the next", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 90)];
  const quest = await guild.submittedQuest("Rats", aria);
  const page = await signedIn("guildmaster");
  await blockEventStream(page);

  await guild.post(`/quests/${quest.id}/abandon`, {}, aria);
  await guild.take(quest, bram);
  await guild.submit(quest, bram);
  await button(page, "Approve: Rats").click();

  await expect(toasts(page)).toContainText("taken afresh by Bram, so nothing was done");
  await expect(region(page, "Waiting for review")).toContainText("Bram");
  expect(await guild.purse(bram)).toBe(0);
});

test("a change made while a request is in flight is caught by If-Match", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const quest = await guild.quest("Rats", "C", { reward_coppers: GOLD });
  const page = await signedIn("aria");
  const overtake = (change) =>
    page.route("**/take", (route) => guild.call("PATCH", `/quests/${quest.id}`, change).then(() => route.continue()), {
      times: 1,
    });

  await overtake({ reward_coppers: 50 });
  await button(page, "Take: Rats").click();
  await expect(toasts(page)).toContainText("The terms of “Rats” have changed");
  await expect(amount(questCard(page, "Rats"), "50 copper")).toBeVisible();

  await overtake({ metadata: { tag: "of no concern to a hunter" } });
  await button(page, "Take: Rats").click();
  await expect(toasts(page)).toContainText("Aria took");
});

for (const [username, route, verb] of [
  ["guildmaster", "", "Release"],
  ["aria", "my-quests", "Abandon"],
]) {
  test(`the ${verb} dialog left open does not erase a result that arrives`, async ({ signedIn, guild }) => {
    const aria = await guild.hunter("Aria", 85);
    const quest = await guild.quest("Rats", "C", { needs_review: true });
    await guild.take(quest, aria);
    const page = await signedIn(username);
    await visit(page, route);

    await button(page, `${verb}: Rats`).click();
    await guild.submit(quest, aria, "Nine tails.");
    await button(page, `${verb} quest`).click();

    await expect(dialog(page)).toContainText("is now awaiting review, so nothing was done");
    expect(await guild.get(`/quests/${quest.id}`)).toMatchObject({ state: "submitted", result: "Nine tails." });
  });
}

test("a rejection is not sent to a result that was never read", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const quest = await guild.submittedQuest("Rats", aria);
  const page = await signedIn("guildmaster");

  await button(page, "Reject: Rats").click();
  await fill(dialog(page), { Note: "Bring proof." });
  await guild.post(`/quests/${quest.id}/reject`, { note: "Again." });
  await guild.submit(quest, aria, "With proof.");
  await button(page, "Send back").click();

  await expect(dialog(page)).toContainText("has a new result");
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("submitted");
});

test("a quest field that the app does not know counts as one of its terms", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const quest = await guild.quest("Rats", "C");
  const page = await signedIn("aria");
  await page.route(`**/api/v1/quests/${quest.id}`, (route) => route.fulfill({ json: { ...quest, entry_fee: 5 } }));

  await button(page, "Take: Rats").click();

  await expect(toasts(page)).toContainText("The terms of “Rats” have changed");
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("available");
});
