import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { button, dialog, fill, press, signIn, submitDialog, toasts, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { PASSWORD } from "../support/server.js";

const NAME = "Type the name to confirm";

test("Remove suspends a busy hunter, and Reinstate lets them back @phone", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Torches", [aria, bram]);
  await guild.take(await guild.quest("Bridge troll", "B"), bram, "party");
  const [master, page] = [await signedIn("guildmaster"), await signedIn("bram")];
  await visit(master, "hunters");

  await press(master, "Remove: Bram");
  await expect(dialog(master)).toContainText("lose their sign-ups and offers");
  await submitDialog(master, "Remove");

  await expect(master.getByRole("listitem").filter({ hasText: "Bram" })).toContainText("Suspended");
  await signIn(page, "bram");
  await expect(page.getByText("This account is suspended from the guild.")).toBeVisible();
  await press(master, "Reinstate: Bram");
  await expect(toasts(master)).toContainText("can sign in again");
  await signIn(page, "bram");
  await expect(page.getByText("Bridge troll").first()).toBeVisible();
});

test("a suspended hunter is not offered as a host", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.call("PATCH", `/hunters/${(await guild.hunter("Bram", 60)).id}`, { suspended: true });
  const page = await signedIn("guildmaster");
  await visit(page, "sessions");

  await press(page, "Plan a session");
  await press(page, "Remove: Guild Master");

  await expect(button(page, "Choose: Aria")).toBeVisible();
  await expect(button(page, "Choose: Bram")).toHaveCount(0);
});

test("a party's quest is submitted for it while its first hunter is suspended", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Torches", [aria, bram]);
  const quest = await guild.quest("Bridge troll", "B");
  await guild.take(quest, bram, "party");
  await guild.call("PATCH", `/hunters/${aria.id}`, { suspended: true });
  const page = await signedIn("guildmaster");
  await visit(page, `quests/${quest.id}`);

  await press(page, "Submit for them");
  await submitDialog(page, "Submit result");

  expect((await guild.call("GET", `/quests/${quest.id}`)).state).toBe("completed");
});

test("erasing asks for the name, and works on a deleted hunter too @phone", async ({ signedIn, guild }) => {
  const [zoe, bram] = [await guild.hunter("Zoë", 85), await guild.hunter("Bram", 60)];
  await guild.hunter("Thistle", 30, { player_id: zoe.id });
  await guild.take(await guild.quest("Cellar rats", "C"), zoe);
  await guild.call("DELETE", `/hunters/${bram.id}`);
  const page = await signedIn("guildmaster");
  await visit(page, `hunters/${zoe.id}/account`);

  await press(page, "Erase");
  await expect(dialog(page)).toContainText("Thistle");
  await fill(dialog(page), { [NAME]: "Bram" });
  await button(dialog(page), "Erase").click();
  await expect(dialog(page)).toContainText("That is not the name.");
  await submitDialog(page, "Erase", { [NAME]: "zoe " });
  await expect(page.getByText("The roll is empty")).toBeVisible();
  await visit(page, "settings");
  await press(page, "Deleted hunters");
  await press(page, "Erase: Bram");
  await fill(dialog(page).last(), { [NAME]: "Bram" });
  await button(dialog(page).last(), "Erase").click();

  await expect(dialog(page).getByText("Erased", { exact: true })).toHaveCount(3);
  expect(JSON.stringify(await guild.list("/events?limit=200"))).not.toMatch(/Zoë|Bram|Thistle/);
});

test("a player erases their own account with their password @phone", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("aria");
  await visit(page, "profile");

  await press(page, "Erase my account");
  await fill(dialog(page), { "Your password": "not the password" });
  await button(dialog(page), "Erase my account").click();
  await expect(dialog(page)).toContainText("The password is wrong.");
  await submitDialog(page, "Erase my account", { "Your password": PASSWORD });

  await expect(button(page, "Sign in")).toBeVisible();
  await expect(toasts(page)).toContainText("Your account is erased.");
  expect(await guild.list("/hunters")).toEqual([]);
});

test("a backup is downloaded, and deleting a completed quest asks for its title @phone", async ({
  signedIn,
  guild,
}) => {
  const quest = await guild.quest("Cellar rats", "C");
  await guild.completeQuest(quest, await guild.hunter("Aria", 85));
  const page = await signedIn("guildmaster");
  await visit(page, "settings");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download a backup")]);
  expect(gunzipSync(readFileSync(await download.path())).toString()).toContain("Cellar rats");

  await visit(page, `quests/${quest.id}`);
  await press(page, "Delete");
  await expect(dialog(page)).toContainText("can no longer be corrected");
  await button(dialog(page), "Delete").click();
  await expect(dialog(page)).toContainText("That is not the name.");
  await submitDialog(page, "Delete", { [NAME]: "Cellar rats" });
  await expect(page).toHaveURL(/#\/quests$/);
  expect(await guild.list("/quests?state=any")).toEqual([]);
});
