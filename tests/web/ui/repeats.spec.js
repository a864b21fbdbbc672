// Quick presses, and requests that are sent again after a lost reply.

import {
  button,
  centreOf,
  dialog,
  field,
  fill,
  loseReplies,
  press,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { PASSWORD } from "../support/server.js";

/** As a browser reports them: each counts the clicks before it. */
async function clickQuickly(page, control, times) {
  await page.mouse.move(...(await centreOf(control)));
  for (let clickCount = 1; clickCount <= times; clickCount++) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  }
}

test("every quick press of Magic heal counts, and ignored presses of Buy are reported @phone", async ({
  signedIn,
  guild,
}) => {
  const aria = await guild.hunter("Aria", 85);
  const hero = `/hunters/${aria.id}/hero`;
  const { heal_rate: rate } = await guild.post(hero, { class: "mage" });
  await guild.call("PATCH", hero, { max_health: 10_000, health: 1 });
  await guild.give(aria, 100);
  await guild.stock("Cap", 10);
  const page = await signedIn("aria");

  await visit(page, "hero");
  await clickQuickly(page, button(page, "Magic heal"), 5);
  await expect.poll(async () => (await guild.get(hero)).health).toBe(1 + 5 * rate);

  await visit(page, "shop");
  await clickQuickly(page, button(page, "Buy: Cap"), 3);
  await expect(toasts(page)).toContainText("You have 90 copper left. Quick presses count as one.");
  await expect.poll(() => guild.purse(aria)).toBe(90);
});

test("a deletion and a password change whose replies were lost succeed when sent again @phone", async ({
  signedIn,
  guild,
}) => {
  const quest = await guild.quest("Rats", "C");
  const page = await signedIn("guildmaster");

  await visit(page, "quests");
  await press(page, "Delete: Rats");
  await dialog(page).waitFor();
  await loseReplies(page, `**/quests/${quest.id}`);
  await press(dialog(page), "Delete");
  await expect(dialog(page)).toContainText("may have gone through");
  await submitDialog(page, "Delete");
  await expect(toasts(page)).toContainText("“Rats” is deleted.");

  await visit(page, "settings");
  await press(page, "Change password");
  await expect(field(page, "New password")).toHaveAccessibleDescription(/At least 12 characters/);
  const next = "a much newer password";
  await fill(dialog(page), { "Current password": PASSWORD, "New password": next, "Repeat the new password": next });
  await loseReplies(page, "**/auth/password");
  await press(dialog(page), "Change password");
  await expect(dialog(page)).toContainText("may already be the new one");
  await submitDialog(page, "Change password");
  await expect(toasts(page)).toContainText("Your password is changed.");
  await guild.post("/auth/login", { username: "guildmaster", password: next, guild: guild.slug });
});
