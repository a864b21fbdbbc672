import { button, dialog, field, fill, followLink, region, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

async function secretShown(page, label) {
  const secret = await field(dialog(page), label).inputValue();
  await button(dialog(page), "Done").click();
  return secret;
}

test("a key gets only the permissions that are ticked", async ({ signedIn, guild }) => {
  const master = await signedIn("guildmaster");
  await followLink(master, "Settings");
  await button(master, "Make a key").click();
  await fill(dialog(master), { Name: "Bot" });
  await button(master, "Game master").click();
  await field(master, "Give rewards").uncheck();
  await button(master, "Make key").click();
  guild.token = await secretShown(master, "API key");

  expect((await guild.get("/auth/me")).permissions).toEqual(["quests", "review"]);
  await expect(region(master, "API keys")).toContainText("Post quests, Review results");
});

test("a key is shown once, and works until it is revoked", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Settings");
  await button(page, "Make a key").click();
  await fill(dialog(page), { Name: "Chat bot" });
  await expect(dialog(page).getByRole("checkbox", { checked: true })).toHaveCount(0);
  await button(page, "Moderator").click();
  await button(page, "Make key").click();
  const headers = { Authorization: `Bearer ${await field(page, "API key").inputValue()}` };
  const tryKey = async () => (await fetch(`${guild.url}/api/v1/hunters`, { headers })).status;
  await submitDialog(page, "Done");
  expect(await tryKey()).toBe(200);

  await button(page, "Revoke: Chat bot").click();
  await submitDialog(page, "Revoke key");
  expect(await tryKey()).toBe(401);
});
