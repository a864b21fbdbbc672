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
