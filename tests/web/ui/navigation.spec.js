import { button, settled } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the chosen theme outlasts a reload", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light dark");
  await button(page, "Switch between light and dark").click();
  await page.reload();
  await settled(page);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("every navigation tab is visible @phone", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  for (const username of ["aria", "guildmaster"]) {
    const links = (await signedIn(username)).getByRole("navigation", { name: "Main" }).getByRole("link");
    expect(await links.count()).toBeGreaterThanOrEqual(8);
    for (const link of await links.all()) await expect(link).toBeInViewport({ ratio: 0.99 });
  }
});
