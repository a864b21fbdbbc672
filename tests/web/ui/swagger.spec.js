import { button } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("Swagger UI fits the screen, and keeps its token over a reload @phone", async ({
  newBrowser,
  guild,
  server,
  viewport,
}) => {
  const page = await newBrowser({ isMobile: true });
  // A debug server builds the document on the first request, and Swagger UI then renders all of it.
  page.setDefaultTimeout(90_000);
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
