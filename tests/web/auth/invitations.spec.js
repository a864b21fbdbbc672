import { readFile } from "node:fs/promises";
import {
  button,
  dialog,
  field,
  fill,
  followLink,
  questCard,
  region,
  signIn,
  submitDialog,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { PASSWORD } from "../support/server.js";

const NEW_PASSWORD = "a-password-of-my-own";

const TWICE = { Password: NEW_PASSWORD, "Repeat the password": NEW_PASSWORD };

async function secretShown(page, label) {
  const secret = await field(dialog(page), label).inputValue();
  await button(dialog(page), "Done").click();
  return secret;
}

test("a visitor reads the public board, joins by link and takes a quest @phone", async ({
  signedIn,
  newBrowser,
  guild,
}) => {
  await guild.hunter("Aria", 85);
  const quest = await guild.quest("Cellar rats", "C");
  const master = await signedIn("guildmaster");
  await followLink(master, "Settings");
  await button(master, "Edit guild").click();
  await field(master, "Show the quest board to visitors").check();
  await submitDialog(master, "Save changes");
  await followLink(master, "Hunters");
  await followLink(master, "Invitations");
  await button(master, "Invite newcomers").click();
  await fill(dialog(master), { Power: 45 });
  await button(master, "Make link").click();
  const link = await secretShown(master, "Link");
  await expect(master.getByText("1 newcomer")).toBeVisible();

  const page = await newBrowser();
  await page.goto(guild.link);
  await followLink(page, "See the quest board");
  await expect(questCard(page, "Cellar rats")).toContainText("30 power");
  await page.goto(link);
  await expect(page.getByText("Join The Test Guild.")).toBeVisible();
  await fill(page, { Name: "Wren", Username: "aria", ...TWICE });
  await button(page, "Join the guild").click();
  await expect(field(page, "Username")).toHaveAttribute("aria-invalid", "true");
  await fill(page, { Username: "wren" });
  await button(page, "Join the guild").click();
  await button(page, "Take: Cellar rats").click();

  await expect.poll(async () => (await guild.get(`/quests/${quest.id}`)).taken_by?.name).toBe("Wren");
  await expect(page).toHaveURL(`${guild.link}#/`);
  await followLink(page, "Leaders");
  await expect(page.getByRole("link", { name: /Office|Members/ })).toHaveCount(0);
  await expect(master.getByText("No invitation is open")).toBeVisible();
  await page.goto(`${guild.link}${new URL(link).hash}`);
  await expect(page.getByRole("alert")).toContainText("unknown, used up or expired");
  await page.goto(guild.url);
  await expect(page.getByRole("banner")).toContainText("Wren");
});

const heading = (page, name) => page.getByRole("heading", { name, exact: true });

test("a promotion clears a password that an officer set, and offers a link", async ({
  signedIn,
  newBrowser,
  guild,
}) => {
  const clerk = await guild.hunter("Clerk", 50, { permissions: ["roster"] });
  const wren = await guild.post("/hunters", { username: "wren", name: "Wren", power: 30, password: PASSWORD }, clerk);
  const master = await signedIn("guildmaster");
  await master.goto(`${guild.link}#/hunters/${wren.id}/account`);
  await button(master, "Set permissions").click();
  await button(dialog(master), "Moderator").click();
  await button(master, "Save changes").click();

  await expect(dialog(master)).toContainText("so it has been cleared");
  await button(master, "Make link").click();
  const link = await secretShown(master, "Link");
  await expect(region(master, "Account")).toContainText("PasswordNone");
  const page = await newBrowser();
  await page.goto(link);
  await fill(page, TWICE);
  await button(page, "Set your password").click();
  await expect(page.getByRole("link", { name: "Office" })).toBeVisible();
  await expect(region(master, "Account")).toContainText("PasswordSet");
});

test("a forgotten password is set by link", async ({ signedIn, newBrowser, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const master = await signedIn("guildmaster");
  await master.goto(`${guild.link}#/hunters/${aria.id}/account`);
  await button(master, "Password link").click();
  await button(master, "Make link").click();

  const page = await newBrowser();
  await page.goto(await secretShown(master, "Link"));
  await expect(field(page, "Username")).toHaveValue("aria");
  await fill(page, TWICE);
  await button(page, "Set your password").click();
  await button(page, "Sign out").click();
  await signIn(page, "aria", PASSWORD);
  await expect(page.getByRole("alert")).toContainText(/password/i);
  await signIn(page, "aria", NEW_PASSWORD);
  await expect(heading(page, "For you")).toBeVisible();
});

test("hunters without a password get their links in one file", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 60, { password: undefined });
  const master = await signedIn("guildmaster");
  await master.goto(`${guild.link}#/invitations`);
  await button(master, "Links for the roll").click();
  const [file] = await Promise.all([master.waitForEvent("download"), submitDialog(master, "Make and download")]);
  const sheet = await readFile(await file.path(), "utf8");
  expect(sheet.replace(/join\/\S+/, "join/CODE")).toBe(
    `\ufeffusername,name,link\r\nbram,Bram,${guild.url}/#/join/CODE\r\n`,
  );
});
