import { button, dialog, field, press, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("links for the roll name those that they void, and a first link states the password rule @phone", async ({
  signedIn,
  guild,
}) => {
  const [aria] = [
    await guild.hunter("Aria", 85, { password: undefined }),
    await guild.hunter("Bram", 85, { password: undefined }),
  ];
  const cass = await guild.hunter("Cass", 85);
  const { link } = await guild.post("/invitations", { hunter_id: aria.id });
  await guild.post("/invitations", { hunter_id: cass.id });
  const page = await signedIn("guildmaster");

  await visit(page, "invitations");
  await press(page, "Links for the roll");
  await expect(dialog(page).locator(".callout")).toHaveText(/for 1 hunter will stop working.*: Aria\.$/);
  await press(page, "Cancel");

  await visit(page, `hunters/${cass.id}/account`);
  await press(page, "Set permissions");
  await expect(dialog(page)).toContainText("release and settle quests");
  await press(page, "Cancel");

  await page.goto(new URL(link, guild.url).href);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Welcome");
  await expect(field(page, "Password")).toHaveAccessibleDescription(/At least 12 characters/);
});

test("a first character appears without a reload @phone", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const page = await signedIn("aria");
  await visit(page, "profile");
  await expect(button(page, "Switch character")).toBeHidden();
  await guild.hunter("Pip", 40, { player_id: aria.id, password: undefined });
  await expect(button(page, "Switch character")).toBeVisible();
});
