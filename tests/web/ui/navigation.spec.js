import { button, followLink, mainTabs, questCard, settled } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the chosen theme outlasts a reload", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light dark");
  await button(page, "Switch between light and dark").click();
  await page.reload();
  await settled(page);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("an officer in a guild that uses everything has six tabs, in one row @phone", async ({ signedIn, guild }) => {
  await guild.changeRulebook({ gifts: true });
  await guild.session("The mine", 3);
  await guild.hunter("Aria", 85, { permissions: ["review"] });
  const page = await signedIn("aria");
  const links = mainTabs(page).getByRole("link");
  await expect(links).toHaveText(["For you", "Quests", "You", "Shop", "Guild", "Office"]);
  expect(new Set(await links.evaluateAll((all) => all.map((link) => link.offsetTop))).size).toBe(1);

  for (const [tab, screens] of Object.entries({
    Quests: ["Board", "Sessions", "My quests"],
    You: ["Profile", "Hero", "Gear", "Bag"],
    Guild: ["Members", "Leaders", "Rules"],
  })) {
    await followLink(page, screens.at(-1));
    await expect(page).toHaveTitle(`${screens.at(-1)} · Guildhall`);
    await expect(page.getByRole("navigation", { name: tab }).getByRole("link")).toHaveText(screens);
    await expect(mainTabs(page).locator("[aria-current]")).toHaveText(tab);
  }
});

test("every tab and the guild's whole name are visible @phone", async ({ signedIn, guild }) => {
  const name = "The Honourable Company of the Western Marches";
  await guild.call("PATCH", "/guild", { name });
  await guild.hunter("Aria", 85);
  for (const [username, tabs] of Object.entries({ aria: 5, guildmaster: 10 })) {
    const page = await signedIn(username);
    const links = mainTabs(page).getByRole("link");
    await expect(links).toHaveCount(tabs);
    for (const link of await links.all()) await expect(link).toBeInViewport({ ratio: 0.99 });
    const title = page.getByRole("banner").getByText(name);
    expect(await title.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  }
});

test("dates follow the browser's locale @phone", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.session("The mine", 3, { starts_at: "2099-07-04T17:30:00Z" });
  const page = await signedIn("aria", { locale: "de-DE", timezoneId: "Europe/Berlin" });
  await expect(page.getByRole("main")).toContainText(/Samstag, 4\. Juli 2099.*19:30/);
  await followLink(page, "Board");
  await expect(questCard(page, "The mine")).toContainText("04.07.2099, 19:30");
});
