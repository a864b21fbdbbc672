import { button, followLink, press, questCard, settled, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

/** The names of the app's files that crossed the network, leaving out images and fonts. */
function downloaded(page) {
  return page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .filter(({ name, transferSize }) => transferSize > 0 && /\.(js|css)$/.test(name))
      .map(({ name }) => name.split("/").at(-1))
      .sort(),
  );
}

test("a player downloads two scripts and one style sheet, and none on a later visit", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.session("The mine", 3);
  const page = await signedIn("aria");
  for (const screen of ["Sessions", "Shop", "Rules"]) await followLink(page, screen);
  await settled(page);
  expect(await downloaded(page)).toEqual(["app.css", "main.js", "shell.js"]);
  const code = await page.evaluate(async () => {
    const { name } = performance.getEntriesByType("resource").find((entry) => entry.name.endsWith("/shell.js"));
    return (await fetch(name)).text();
  });
  expect(code.match(/Settle and pay|Max health|Stamina and speed|may submit again|How many more/g)).toBeNull();

  await page.goto("about:blank");
  await page.goto(guild.link);
  await settled(page);
  expect(await downloaded(page)).toEqual([]);
});

test("an officer's page that is older than an upgrade offers to load the new version", async ({ signedIn, guild }) => {
  await guild.hunter("Olga", 50, { permissions: ["review"] });
  const page = await signedIn("olga");
  await settled(page);
  await page.route("**/office.js", (route) => route.fulfill({ status: 404 }), { times: 1 });

  await followLink(page, "Office");
  await expect(page.getByRole("alert")).toContainText("has just been updated");
  await button(page, "Try again").click();
  await expect(page.getByRole("heading", { name: "The office" })).toBeVisible();
});

test("a dialog that cannot be downloaded says so", async ({ signedIn, guild }) => {
  await guild.hunter("Olga", 50, { permissions: ["rewards"] });
  const page = await signedIn("olga");
  await page.route("**/office.js", (route) => route.fulfill({ status: 404 }));
  await followLink(page, "Shop");
  await press(page, "Stock an item");
  await expect(toasts(page)).toContainText("has just been updated");
});

test("a list shows its first answer, though the event stream connected while it loaded", async ({
  signedIn,
  guild,
}) => {
  await guild.hunter("Aria", 85);
  await guild.quest("Cellar rats", "C");
  const page = await signedIn("aria");
  await settled(page);
  const held = [];
  await page.route("**/recommendations/solo*", (route) => held.push(route));
  const connecting = new Promise((resolve) => page.route("**/events/stream", resolve));
  await page.reload();
  const stream = await connecting;
  // Connecting reloads the rulebook, along with every list.
  await Promise.all([page.waitForResponse("**/guild/rulebook"), stream.continue()]);

  await held[0].continue();
  await expect(questCard(page, "Cellar rats")).toBeVisible();
});

test("a token whose time is up is renewed without first being refused", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await settled(page);
  await page.clock.setSystemTime(Date.now() + 3_600_000);
  await Promise.all([page.waitForResponse("**/auth/refresh"), followLink(page, "Hunters")]);
  await expect(page.getByText("The roll is empty")).toBeVisible();
});
