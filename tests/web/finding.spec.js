// Things can be found, and names read as they were written.

import { button, dialog, field, fill, follow, notice, region, settled, signIn, toasts } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { visit } from "./support/tour.js";

const ARABIC = "علي";
const titles = (page) => page.getByRole("article").getByRole("heading");

test("every screen's banner is in sight", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  for (const username of ["aria", "guildmaster"]) {
    const links = (await signedIn(username)).getByRole("navigation", { name: "Main" }).getByRole("link");
    expect(await links.count()).toBeGreaterThanOrEqual(8);
    for (const link of await links.all()) await expect(link).toBeInViewport({ ratio: 0.99 });
  }
});

test("the browser's Back, the app's, and a reload keep the filters, the page and the place on it", async ({
  signedIn,
  guild,
}) => {
  for (let number = 1; number <= 40; number++) await guild.hunter(`Hunter${number}`, 50, { password: undefined });
  const page = await signedIn("guildmaster");
  await follow(page, "Hunters");
  await field(page, "Party").selectOption("out");
  await expect(page).toHaveURL(/party=out/);
  await settled(page);
  await button(page, "Next").click();

  for (const goBack of [() => page.goBack(), () => follow(page, "All hunters")]) {
    await follow(page, "Hunter39");
    await button(page, "Adjust purse").waitFor();
    await goBack();
    await expect(page.getByText("Page 2")).toBeAttached();
    await expect(field(page, "Party")).toHaveValue("out");
    await expect(page.getByRole("link", { name: "Hunter39" })).toBeInViewport();
  }
  await page.reload();
  await expect(page.getByText("Page 2")).toBeAttached();
  await follow(page, "Overview");
  await follow(page, "Hunters");
  await expect(page.getByText("Page 1")).toBeAttached();
});

test("a new quest is the first on the board, which can be cut to what is within reach", async ({ signedIn, guild }) => {
  await guild.party("The Lanterns", [await guild.hunter("Aria", 50), await guild.hunter("Bram", 60)]);
  for (const [title, rank] of Object.entries({ Rats: "C", Troll: "B", Wyrm: "S" })) await guild.quest(title, rank);
  const master = await signedIn("guildmaster");
  await follow(master, "Quests");
  await expect(titles(master)).toHaveText(["Wyrm", "Troll", "Rats"]);

  const page = await signedIn("aria");
  await follow(page, "Board");
  await expect(titles(page)).toHaveText(["Wyrm", "Troll", "Rats"]);
  await field(page, "Show").selectOption("Within my reach");
  await expect(titles(page)).toHaveText(["Troll", "Rats"]);
});

test("a party that exists is suggested, and can be sent", async ({ signedIn, guild }) => {
  await guild.party("The Lanterns", [await guild.hunter("Aria", 50), await guild.hunter("Bram", 60)]);
  const quest = await guild.quest("Troll", "B");
  const page = await signedIn("guildmaster");
  await visit(page, `quests/${quest.id}`);

  await expect(region(page, "Suggested parties")).toContainText("Aria and Bram");
  await button(page, "Send party: The Lanterns").click();
  await expect(toasts(page)).toContainText("The Lanterns took “Troll”");
});

test("namesakes are told apart, and the Guild Master is told of the hunter by name", async ({ signedIn, guild }) => {
  for (const username of ["sam.miller", "sam.smith"]) await guild.hunter("Sam", 58, { username });
  const quest = await guild.quest("Troll", "B");
  const page = await signedIn("guildmaster");
  await visit(page, `quests/${quest.id}`);

  await expect(region(page, "Suggested parties")).toContainText("Sam (sam.miller) and Sam (sam.smith)");
  await button(page, "Take for a hunter").click();
  await expect(dialog(page).getByRole("listitem")).toContainText(["sam.miller", "sam.smith"]);
  await fill(dialog(page), { "Find a hunter": "smith" });
  await expect(dialog(page).getByRole("listitem")).toHaveCount(1);
  await button(page, "Choose: Sam").click();
  await expect(dialog(page).getByRole("heading", { level: 3 })).toHaveText("Sam (sam.smith)");
  await expect(dialog(page)).toContainText("Sam has 58");
});

for (const named of ["slug", "link"]) {
  test(`a second guild's hunter signs in at the front door by its ${named}`, async ({ newBrowser, guild, server }) => {
    await guild.hunter("Wren", 85);
    const page = await newBrowser();
    await page.goto(server.url);
    await fill(page, { Guild: guild[named] });
    await signIn(page, "wren");

    await expect(page.getByRole("banner")).toContainText("The Test Guild");
    await expect(page).toHaveURL(guild.link);
  });
}

for (const [shape, filler] of Object.entries({
  "4,000 characters": "Rats. ".repeat(660),
  "100 lines": "x\n".repeat(100),
})) {
  test(`a result of ${shape} is cut short, and can be read whole`, async ({ signedIn, guild }) => {
    await guild.handIn("Rats", await guild.hunter("Aria", 85), {}, `${filler}The end.`);
    const page = await signedIn("guildmaster");
    const waiting = region(page, "Waiting for review");

    await expect(waiting).toContainText("Aria");
    expect((await waiting.boundingBox()).height).toBeLessThan(500);
    await button(page, "Read on: Rats").click();
    await expect(dialog(page)).toContainText("The end.");
  });
}

test("a search ignores accents and quotes, and looks beyond the name", async ({ signedIn, guild }) => {
  await guild.hunter("Cléo", 85, { username: "shadow" });
  await guild.hunter("Bram", 60);
  await guild.quest("The miller's cellar", "C");
  await guild.quest("Silk road", "C", {
    objective: { type: "escort", name: "Bolts", price_coppers: 200_000, destination: "Port Ash" },
  });
  const page = await signedIn("guildmaster");

  for (const [screen, label, results, searches] of [
    ["Hunters", "Search by name", page.locator(".row-title"), { cleo: "Cléo", BRAM: "Bram", shadow: "Cléo" }],
    [
      "Quests",
      "Search by title",
      titles(page),
      { "miller’s": "The miller's cellar", "port ash": "Silk road", troll: "The miller's cellar" },
    ],
  ]) {
    await follow(page, screen);
    for (const [typed, found] of Object.entries(searches)) {
      await fill(page, { [label]: typed });
      await expect(results).toHaveText([found]);
    }
  }
});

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

test("a right-to-left name does not reorder the words around it", async ({ signedIn, guild }) => {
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
  await expect(notice(page, "Troll")).toBeVisible();
  await button(page, "Take for a hunter").click();
  await settled(page);
  expect(await readsInOrder(dialog(page))).toBe(true);
});

test("Swagger UI fits the screen, and keeps its token over a reload", async ({
  newBrowser,
  guild,
  server,
  viewport,
}) => {
  const page = await newBrowser({ isMobile: true });
  await page.goto(`${server.url}/docs/`);
  await button(page, "Authorize").click();
  const form = page.locator(".modal-ux form").first();
  await form.getByRole("textbox").fill(guild.token);
  await form.locator("[type=submit]").click();

  await page.reload();
  await page.locator('[data-path$="/guild"]').first().click();
  await button(page, "Execute").click();
  await expect(page.locator(".live-responses-table")).toContainText("The Test Guild");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
});
