import { AxeBuilder } from "@axe-core/playwright";
import { button, dialog, field, fill, region, submitDialog } from "../support/actions.js";
import { expect, test as shared } from "../support/fixtures.js";
import { PASSWORD, startServer } from "../support/server.js";

const test = shared.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async server({}, use) {
    const server = await startServer({ isEmpty: true });
    await use(server);
    await server.stop();
  },
});

const TWICE = { Password: PASSWORD, "Repeat the password": PASSWORD };

async function expectAccessible(page) {
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
}

test("the set-up link founds a guild, and a checklist leads to a quest and a player @phone", async ({
  newBrowser,
  server,
}) => {
  const master = await newBrowser({ timezoneId: "Europe/Berlin" });
  await master.goto(server.setupLink.slice(0, -1));
  await expect(master.getByRole("alert")).toContainText("incomplete, or more than an hour old");
  await master.goto(server.setupLink);
  await expect(field(master, "Time zone")).toHaveValue("Europe/Berlin");
  await expectAccessible(master);
  await master.getByRole("radio", { name: "A community" }).check();
  await fill(master, { "Guild name": "The <b>Lantern", "Time zone": "Berlin", ...TWICE });
  await button(master, "Found the guild").click();
  await expect(field(master, "Time zone")).toHaveAccessibleDescription(/Must be a time zone/);
  await fill(master, { "Time zone": "Europe/Berlin" });
  await button(master, "Found the guild").click();

  const steps = region(master, "First steps");
  await region(master, "Your game: Community").waitFor();
  await expect(master.getByRole("banner")).toContainText("The <b>Lantern");
  expect(master.url()).not.toContain("setup");
  await button(steps, "Write a quest").click();
  await submitDialog(master, "Post quest", { Title: "Say hello" });
  await expect(steps.getByText("Done", { exact: true })).toHaveCount(1);
  await expectAccessible(master);
  await button(steps, "Invite players").click();
  await button(dialog(master), "Make link").click();
  const invitation = await field(dialog(master), "Link").inputValue();
  await button(dialog(master), "Done").click();
  await expect(steps.getByText("Done", { exact: true })).toHaveCount(2);

  const player = await newBrowser();
  await player.goto(server.setupLink);
  await expect(player.getByRole("alert")).toContainText("set up already");
  await expect(button(player, "Found the guild")).toHaveCount(0);
  await player.goto(invitation);
  await fill(player, { Name: "Wren", Username: "wren", ...TWICE });
  await button(player, "Join the guild").click();
  await expect(steps).toBeHidden();
});
