import { button, dialog, field, fill, followLink, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the guild is renamed, and an API key is shown once and revoked", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Settings");
  await expect(field(page, "Link for your players")).toHaveValue(guild.link);
  await button(page, "Edit guild").click();
  await submitDialog(page, "Save changes", { "Guild name": "The Iron Lantern" });
  await expect(page.getByRole("banner")).toContainText("The Iron Lantern");

  await button(page, "Make a key").click();
  await fill(dialog(page), { Name: "Chat bot" });
  await button(page, "Make key").click();
  const headers = { Authorization: `Bearer ${await field(page, "API key").inputValue()}` };
  const tryKey = async () => (await fetch(`${guild.url}/api/v1/hunters`, { headers })).status;
  await submitDialog(page, "Done");
  expect(await tryKey()).toBe(200);

  await button(page, "Revoke: Chat bot").click();
  await submitDialog(page, "Revoke key");
  expect(await tryKey()).toBe(401);
});
