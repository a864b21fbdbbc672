import { readFile } from "node:fs/promises";
import { button, complete, dialog, field, fill, follow, notice, region, signIn, toasts } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/server.js";

const NEW_PASSWORD = "a-password-of-my-own";
const TWICE = { Password: NEW_PASSWORD, "Repeat the password": NEW_PASSWORD };

const heading = (page, name) => page.getByRole("heading", { name, exact: true });
const permit = (guild, hunter, permissions) => guild.call("PATCH", `/hunters/${hunter.id}`, { permissions });

async function secretShown(page, label) {
  const secret = await field(dialog(page), label).inputValue();
  await button(dialog(page), "Done").click();
  return secret;
}

test("a stranger reads the public board, joins by link and takes a quest", async ({ signedIn, newBrowser, guild }) => {
  await guild.hunter("Aria", 85);
  const quest = await guild.quest("Cellar rats", "C");
  const master = await signedIn("guildmaster");
  await follow(master, "Settings");
  await button(master, "Edit guild").click();
  await field(master, "Show the quest board to visitors").check();
  await complete(master, "Save changes");
  await follow(master, "Hunters");
  await follow(master, "Invitations");
  await button(master, "Invite newcomers").click();
  await fill(dialog(master), { Power: 45 });
  await button(master, "Make link").click();
  const link = await secretShown(master, "Link");
  await expect(master.getByText("1 newcomer")).toBeVisible();

  const page = await newBrowser();
  await page.goto(guild.link);
  await follow(page, "See the quest board");
  await expect(notice(page, "Cellar rats")).toContainText("30 power");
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
  await expect(page.getByRole("link", { name: /Office|Members/ })).toHaveCount(0);
  await expect(master.getByText("No invitation is open")).toBeVisible();
  await page.goto(`${guild.link}${new URL(link).hash}`);
  await expect(page.getByRole("alert")).toContainText("unknown, used up or expired");
});

test("a forgotten password is set by link", async ({ signedIn, newBrowser, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 60, { password: undefined });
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
  await expect(heading(page, "Recommended for you")).toBeVisible();

  await master.goto(`${guild.link}#/invitations`);
  await button(master, "Links for the roll").click();
  const [file] = await Promise.all([master.waitForEvent("download"), complete(master, "Make and download")]);
  const sheet = await readFile(await file.path(), "utf8");
  expect(sheet.replace(/join\/\S+/, "join/CODE")).toBe(
    `\ufeffusername,name,link\r\nbram,Bram,${guild.url}/#/join/CODE\r\n`,
  );
});

test("an officer approves another's quest, is refused their own, and loses the office", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.handIn("Cellar rats", bram);
  await guild.handIn("Attic bats", aria);
  const [master, page] = [await signedIn("guildmaster"), await signedIn("aria")];
  await master.goto(`${guild.link}#/hunters/${aria.id}/account`);
  await button(master, "Set permissions").click();
  await button(master, "Moderator").click();
  await complete(master, "Save changes");
  expect((await guild.get(`/hunters/${aria.id}`)).permissions).toEqual(["review", "roster"]);

  await follow(page, "Office");
  await button(page, "Dismiss").click();
  await button(page, "Approve: Attic bats").click();
  await expect(toasts(page)).toContainText("An officer does not judge or pay themselves");
  await button(page, "Approve: Cellar rats").press("Enter");
  await expect(region(page, "Recent events")).toContainText(/Bram completed Cellar rats[^·]*· by Aria/);
  expect([await guild.purse(aria), await guild.purse(bram)]).toEqual([0, 50]);
  await expect(button(page, "Post a quest")).toBeHidden();
  await expect(page.getByRole("link", { name: "Settings" })).toBeHidden();
  await follow(page, "Ledger");
  await expect(region(page, "Transfers")).toContainText("by Aria");
  await expect(button(page, "Adjust treasury")).toBeHidden();

  await permit(guild, aria, []);
  await expect(heading(page, "The ledger")).toBeHidden({ timeout: 2000 });
  await expect(page.getByRole("link", { name: "Office" })).toBeHidden();
  await expect(heading(page, "Recommended for you")).toBeVisible();
});

test("two players form a party, and one leaves", async ({ signedIn, guild }) => {
  const book = await guild.get("/guild/rulebook");
  await guild.call("PUT", "/guild/rulebook", { ...book, party: { ...book.party, formed_by_players: true } });
  await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 70);
  const [aria, bram] = [await signedIn("aria"), await signedIn("bram")];
  await follow(aria, "Members");
  await button(aria, "Invite: Bram").click();
  await complete(aria, "Send offer", { "Party name": "Night Owls", Message: "<b>Come</b>" });

  await expect(toasts(bram)).toContainText("Aria asks you into “Night Owls”");
  await bram.getByRole("link", { name: /Members.*offers waiting: 1/ }).click();
  await expect(region(bram, "Offers")).toContainText("<b>Come</b>");
  await button(bram, "Accept: Aria").press("Enter");
  await expect(region(aria, "Party")).toContainText(/Night Owls.*Aria.*Bram/);

  await button(bram, "Leave party").press("Enter");
  await expect(dialog(bram)).toContainText("That disbands it.");
  await complete(bram, "Leave party");
  await expect(region(aria, "Party")).toContainText("In no party");
  expect(await guild.list("/parties")).toEqual([]);
});

test("a player switches to a character, and is themselves again when it is detached", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const quest = await guild.quest("Cellar rats", "C");
  const master = await signedIn("guildmaster");
  await master.goto(`${guild.link}#/hunters/${aria.id}/account`);
  await button(master, "Add a character").click();
  await complete(master, "Add character", { Name: "Pip", Username: "pip", Power: 40 });
  await button(master, "Retire").press("Enter");
  await complete(master, "Retire");
  expect((await guild.list("/members")).map((card) => card.name)).toEqual(["Pip"]);

  const page = await signedIn("aria");
  await button(page, "Switch character").click();
  await button(page, "Play: Pip").click();
  await button(page, "Take: Cellar rats").click();
  await expect.poll(async () => (await guild.get(`/quests/${quest.id}`)).taken_by?.name).toBe("Pip");
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("Pip");

  await button(master, "Detach: Pip").press("Enter");
  await complete(master, "Detach");
  await expect(page.getByRole("banner")).toContainText("Aria");
  await expect(button(page, "Switch character")).toBeHidden();
});

test("a key gets only the permissions that are ticked", async ({ signedIn, guild }) => {
  const master = await signedIn("guildmaster");
  await follow(master, "Settings");
  await button(master, "Make a key").click();
  await fill(dialog(master), { Name: "Bot" });
  await button(master, "Game master").click();
  await field(master, "Give rewards").uncheck();
  await button(master, "Make key").click();
  guild.token = await secretShown(master, "API key");

  expect((await guild.get("/auth/me")).permissions).toEqual(["quests", "review"]);
  await expect(region(master, "API keys")).toContainText("Post quests, Review results");
});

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

test("the ledger says who submitted a quest for a hunter", async ({ signedIn, guild }) => {
  const [aria, quest] = [await guild.hunter("Aria", 85), await guild.quest("Cellar rats", "C")];
  await guild.take(quest, aria);
  await guild.submit(quest, aria);
  const master = await signedIn("guildmaster");
  for (const screen of ["ledger", `hunters/${aria.id}`]) {
    await master.goto(`${guild.link}#/${screen}`);
    await expect(master.getByText("by Aria via Guild Master")).toBeVisible();
  }
});
