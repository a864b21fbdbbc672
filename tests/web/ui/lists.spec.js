import { button, field, fill, followLink, settled } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the browser's Back, the app's, and a reload keep the filters, the page and the scroll position @phone", async ({
  signedIn,
  guild,
}) => {
  for (let number = 1; number <= 40; number++) await guild.hunter(`Hunter${number}`, 50, { password: undefined });
  const page = await signedIn("guildmaster");
  await followLink(page, "Hunters");
  await field(page, "Party").selectOption("out");
  await expect(page).toHaveURL(/party=out/);
  await settled(page);
  await button(page, "Next").click();

  for (const goBack of [() => page.goBack(), () => followLink(page, "All hunters")]) {
    await followLink(page, "Hunter39");
    await button(page, "Adjust purse").waitFor();
    await goBack();
    await expect(page.getByText("Page 2")).toBeAttached();
    await expect(field(page, "Party")).toHaveValue("out");
    await expect(page.getByRole("link", { name: "Hunter39" })).toBeInViewport();
  }
  await page.reload();
  await expect(page.getByText("Page 2")).toBeAttached();
  await followLink(page, "Overview");
  await followLink(page, "Hunters");
  await expect(page.getByText("Page 1")).toBeAttached();
});

const titles = (page) => page.getByRole("article").getByRole("heading");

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
    await followLink(page, screen);
    for (const [typed, found] of Object.entries(searches)) {
      await fill(page, { [label]: typed });
      await expect(results).toHaveText([found]);
    }
  }
});

test("a long list pages, and steps back when its last page empties", async ({ signedIn, guild }) => {
  for (let number = 1; number <= 21; number++) await guild.hunter(`Hunter${number}`, 50, { password: undefined });
  const page = await signedIn("guildmaster");
  const listed = page.getByRole("listitem");
  await followLink(page, "Hunters");

  await expect(listed).toHaveCount(20);
  await button(page, "Next").click();
  await expect(listed).toContainText(["Hunter21"]);
  await fill(page, { "Search by name": "hunter2" });
  await expect(listed).toContainText(["Hunter2", "Hunter20", "Hunter21"]);
  await fill(page, { "Search by name": "" });
  await button(page, "Next").click();
  await expect(listed).toContainText(["Hunter21"]);
  await guild.call("DELETE", `/hunters/${(await guild.list("/hunters?username=hunter21"))[0].id}`);
  await expect(listed).toHaveCount(20);
});
