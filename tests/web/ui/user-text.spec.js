import { button, dialog, questCard, region, settled, submitDialog, toasts, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

for (const [shape, filler] of Object.entries({
  "4,000 characters": "Rats. ".repeat(660),
  "100 lines": "x\n".repeat(100),
})) {
  test(`a result of ${shape} is cut short, and can be read whole @phone`, async ({ signedIn, guild }) => {
    await guild.submittedQuest("Rats", await guild.hunter("Aria", 85), {}, `${filler}The end.`);
    const page = await signedIn("guildmaster");
    const waiting = region(page, "Waiting for review");

    await expect(waiting).toContainText("Aria");
    expect((await waiting.boundingBox()).height).toBeLessThan(500);
    await button(page, "Read on: Rats").click();
    await expect(dialog(page)).toContainText("The end.");
  });
}

const ARABIC = "علي";

/** Whether, in every line that has the Arabic name, what follows it is drawn to its right. */
function readsInOrder(scope) {
  return scope.evaluate((root, name) => {
    const letters = [];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (const { 0: letter, index } of walker.currentNode.data.matchAll(/[\p{L}\d]/gu)) {
        const range = new Range();
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + 1);
        letters.push({ letter, box: range.getBoundingClientRect() });
      }
    }
    const ends = letters.flatMap((end, index) =>
      end.letter === name.at(-1) ? [[end.box, letters[index + 1]?.box]] : [],
    );
    return ends.length > 0 && ends.every(([end, next]) => !next || Math.abs(next.y - end.y) > 8 || next.x > end.x);
  }, ARABIC);
}

test("a right-to-left name does not reorder the words around it @phone", async ({ signedIn, guild }) => {
  const ali = await guild.hunter(ARABIC, 55, { username: ARABIC });
  await guild.party(ARABIC, [ali, await guild.hunter(ARABIC, 60, { username: "bram" })]);
  await guild.give(ali, 5, ARABIC);
  await guild.take(await guild.quest(ARABIC, "B", { time_limit_seconds: 9000 }), ali, "party");
  const open = await guild.quest("Troll", "B", {
    objective: { type: "escort", name: ARABIC, price_coppers: 200_000, destination: ARABIC },
  });
  const page = await signedIn("guildmaster");

  for (const route of ["hunters", "", "chronicle", "ledger", "parties", `hunters/${ali.id}`, `quests/${open.id}`]) {
    await visit(page, route);
    expect(await readsInOrder(page.getByRole("main")), route).toBe(true);
  }
  await expect(questCard(page, "Troll")).toBeVisible();
  await button(page, "Take for a hunter").click();
  await settled(page);
  expect(await readsInOrder(dialog(page))).toBe(true);
});

const MARKUP = `<img src=x onerror="alert(1)"><b id="planted">"&amp;'</b>`;

test("markup in a title, a name or a note stays text", async ({ signedIn, guild }) => {
  const aria = await guild.hunter(MARKUP, 85, { username: "aria" });
  await guild.party(MARKUP, [aria, await guild.hunter("Bram", 60)]);
  await guild.give(aria, 5, MARKUP);
  const quest = await guild.quest(MARKUP, "B", { description: MARKUP, needs_review: true });
  const expectText = async (page, routes) => {
    for (const route of routes) {
      await visit(page, route);
      await expect(page.getByRole("main"), route).toContainText(MARKUP);
      await expect(page.locator("#planted, img[src=x]"), route).toHaveCount(0);
    }
  };

  const hunter = await signedIn("aria");
  await expectText(hunter, ["", "board"]);
  await button(questCard(hunter, MARKUP), /^Take solo/).click();
  await expect(toasts(hunter)).toContainText(MARKUP);
  await expectText(hunter, ["profile", "my-quests"]);
  await button(hunter, /^Submit/).click();
  await expect(dialog(hunter).getByRole("heading")).toContainText(MARKUP);
  await submitDialog(hunter, "Submit result", { Result: MARKUP });

  const master = await signedIn("guildmaster");
  await expectText(master, [
    "",
    "chronicle",
    `quests/${quest.id}`,
    "hunters",
    `hunters/${aria.id}`,
    "parties",
    "ledger",
  ]);
});

test("the page forbids inline scripts and other hosts", async ({ server }) => {
  const policy = (await fetch(server.url)).headers.get("Content-Security-Policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).toContain("script-src 'self';");
  expect(policy).not.toContain("unsafe");
});

test("the longest names and largest sums fit a phone", async ({ signedIn, guild }) => {
  const long = "W".repeat(120);
  const aria = await guild.hunter(long, 85, { username: "aria" });
  await guild.call("PATCH", "/guild", { name: long });
  await guild.party(long, [aria, await guild.hunter("Bram", 60)]);
  await guild.give(aria, 999_999_999_999, long);
  const quest = await guild.quest(long, "B", { description: long.repeat(30), reward_coppers: 999_999_999_999 });
  const routes = {
    aria: ["", "board", "profile", "leaderboard"],
    guildmaster: ["", `quests/${quest.id}`, "hunters", "parties", "ledger", "settings"],
  };

  for (const username of Object.keys(routes)) {
    const page = await signedIn(username);
    await page.setViewportSize({ width: 375, height: 740 });
    for (const route of routes[username]) {
      await visit(page, route);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), route).toBeLessThanOrEqual(375);
    }
  }
});
