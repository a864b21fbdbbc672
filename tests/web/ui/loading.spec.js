import { button, followLink, settled } from "../support/actions.js";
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
