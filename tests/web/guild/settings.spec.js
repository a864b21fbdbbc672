import { button, field, followLink, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the guild is renamed", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Settings");
  await expect(field(page, "Link for your players")).toHaveValue(guild.link);
  await button(page, "Edit guild").click();
  await submitDialog(page, "Save changes", { "Guild name": "The Iron Lantern" });
  await expect(page.getByRole("banner")).toContainText("The Iron Lantern");
});

test("Settings says when the server last backed up, and warns when that fails", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Settings");
  const line = page.locator('[data-key="Last automatic backup"]');
  await expect(line).toContainText(/just now|ago/);

  for (const [status, text] of [
    [{ enabled: false, last_success_at: null, failing: false }, "Off on this server"],
    [{ enabled: true, last_success_at: "2020-03-04T12:00:00Z", failing: true }, "2020"],
  ]) {
    await page.route("**/server/backups", (route) => route.fulfill({ json: status }));
    await page.reload();
    await expect(line).toContainText(text);
    await expect(page.getByText("The latest backup failed")).toHaveCount(Number(status.failing));
  }
});
