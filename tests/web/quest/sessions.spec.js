import {
  blockEventStream,
  button,
  dialog,
  expand,
  field,
  fill,
  followLink,
  loseReplies,
  press,
  questCard,
  region,
  signIn,
  submitDialog,
  toasts,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

const NAMES = ["Aria", "Bram", "Cass", "Dorn", "Edda", "Finn", "Gale"];

const signUps = (page, name) => page.getByRole("list", { name }).locator("li > span");

const sessionsTab = (page) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Sessions" });

async function enrol(guild, names, power = 50) {
  const hunters = [];
  for (const name of names) hunters.push(await guild.hunter(name, power));
  return hunters;
}

async function atSessions(signedIn, username, options) {
  const page = await signedIn(username, options);
  await followLink(page, "Sessions");
  return page;
}

const open = (page, title) => region(page, "Coming up").getByRole("link", { name: title }).press("Enter");

test("seven sign up for five seats, one leaves, and the session is settled in one form", async ({
  signedIn,
  guild,
}) => {
  test.slow();
  const { rulebook } = (await guild.list("/rulebooks")).find(({ key }) => key === "tabletop");
  await guild.call("PUT", "/guild/rulebook", { ...rulebook, players_propose: false });
  const hunters = await enrol(guild, NAMES, 1);
  await guild.post("/items", { name: "Rope" });

  const master = await signedIn("guildmaster", { timezoneId: "Europe/London" });
  await expect(sessionsTab(master)).toBeHidden();
  await followLink(master, "Quests");
  await followLink(master, "Sessions");
  await press(master, "Plan a session");
  await submitDialog(master, "Post session", { Title: "The abbey", Seats: 5, Starts: "2099-07-04T19:00" });
  await expect(sessionsTab(master)).toBeVisible();

  const players = {};
  for (const [place, name] of NAMES.entries()) {
    const page = await atSessions(signedIn, name.toLowerCase(), { timezoneId: "America/New_York" });
    await expect(region(page, "Coming up")).toContainText(/July 4, 2099.*2:00\sPM/);
    await press(page, `${place < 5 ? "Join" : "Join the waiting list"}: The abbey`);
    await expect(toasts(page)).toContainText(place < 5 ? "You have a seat" : `number ${place - 4} on the waiting list`);
    if (["Bram", "Finn"].includes(name)) players[name] = page;
    else await page.close();
  }
  for (const page of [master, players.Bram, players.Finn]) await open(page, "The abbey");
  await expect(questCard(master, "The abbey")).toContainText("5 of 5 seats taken, 2 waiting");
  await expect(signUps(master, "Waiting list")).toHaveText(["Finn", "Gale"]);

  await press(players.Bram, "Leave: The abbey");
  await submitDialog(players.Bram, "Leave session");
  await expect(toasts(players.Finn)).toContainText("You have a seat: you are going to “The abbey” on ");
  await expect(signUps(players.Finn, "Seated")).toHaveText(["Aria", "Cass", "Dorn", "Edda", "Finn You"]);
  await expect(signUps(master, "Waiting list")).toHaveText(["Gale"]);

  await press(master, "Settle: The abbey");
  await field(master, "Edda").uncheck();
  await field(master, "Gale").check();
  await fill(master, { Recap: "The bell is <i>silent</i>.", "XP for each hunter": 300 });
  await fill(dialog(master).getByRole("group", { name: "Reward, shared equally" }), { gp: 500 });
  for (const name of ["Aria", "Finn"]) {
    const loot = await expand(master, name);
    await field(loot, "Item 1").selectOption("A new item…");
    await fill(loot, { "Name of new item 1": "Abbey bell" });
  }
  const gale = await expand(master, "Gale");
  await field(gale, "Item 1").selectOption("Rope");
  await fill(gale, { "Quantity 1": 0, gp: 7 });
  await press(master, "Settle and pay");
  await expect(gale.locator(".field-error:not(:empty)")).toHaveCount(1);
  await fill(gale, { "Quantity 1": 2 });
  await expect(dialog(master).getByRole("status")).toHaveText(
    "Each of 5 hunters will receive 100 gp and 300 XP. On top of that, Aria gets 1 × Abbey bell; Finn gets 1 × Abbey bell; Gale gets 7 gp and 2 × Rope.",
  );
  await submitDialog(master, "Settle and pay");

  const fortunes = hunters.map(async ({ id }) => {
    const [{ money_coppers: coppers, renown }, bag] = [
      await guild.get(`/hunters/${id}`),
      await guild.list(`/hunters/${id}/items`),
    ];
    return [coppers / 100, renown, ...bag.map((stack) => `${stack.quantity} ${stack.name}`)].join(", ");
  });
  expect(await Promise.all(fortunes)).toEqual([
    "100, 300, 1 Abbey bell",
    "0, 0",
    "100, 300",
    "100, 300",
    "0, 0",
    "100, 300, 1 Abbey bell",
    "107, 300, 2 Rope",
  ]);
  await followLink(players.Bram, "Sessions");
  const past = region(players.Bram, "Past sessions");
  await expect(past).toContainText(/Aria, Cass, Dorn, Finn and Gale.*100 gp and 300 XP.*The bell is <i>silent<\/i>\./);
  await expect(region(players.Bram, "Coming up")).not.toContainText("The abbey");
});

test("an officer who only reviews starts a session with a walk-in, and settles it on its own terms @phone", async ({
  signedIn,
  guild,
}) => {
  const [aria, bram, cass] = await enrol(guild, NAMES.slice(0, 3));
  await guild.hunter("Olga", 50, { permissions: ["review"] });
  const session = await guild.session("The mine", 3, { reward_coppers: 2 * GOLD });
  for (const hunter of [aria, bram]) await guild.signUp(session, hunter);
  const [page, other] = [await signedIn("aria"), await signedIn("bram")];
  await followLink(page, "My quests");
  await expect(region(page, "Signed up for")).toContainText("2 of 3 seats taken");

  const officer = await atSessions(signedIn, "olga");
  await open(officer, "The mine");
  await press(officer, "Remove: Bram");
  await submitDialog(officer, "Remove");
  await expect(toasts(other)).toContainText("Olga took you off the sign-ups of “The mine”.");
  await press(officer, "Start: The mine");
  await field(officer, "Aria").uncheck();
  await press(officer, "Start session");
  await expect(dialog(officer)).toContainText("Tick 1 to 20 hunters.");
  await field(officer, "Aria").check();
  await expand(officer, "Someone else");
  await press(officer, "Add: Cass");
  await submitDialog(officer, "Start session");
  await expect(toasts(page)).toContainText("“The mine” has begun.");
  await expect(button(page, "Submit: The mine")).toBeVisible();
  await expect(region(page, "Signed up for")).toBeHidden();

  await expect(button(page, "Abandon: The mine")).toBeHidden();
  await followLink(officer, "Sessions");
  await press(region(officer, "Under way"), "Settle: The mine");
  await expect(dialog(officer)).toContainText("Played by Aria and Cass.");
  await expect(dialog(officer).getByRole("group")).toHaveCount(0);
  await loseReplies(officer, "**/settle");
  await press(officer, "Settle and pay");
  await expect(dialog(officer)).toContainText("It may have gone through");
  await submitDialog(officer, "Settle and pay");
  await expect(toasts(page)).toContainText("“The mine” is complete, and you received");
  expect([await guild.purse(aria), await guild.purse(bram), await guild.purse(cass)]).toEqual([GOLD, 0, GOLD]);
});

test("a link to a quest shows a hunter its card, after signing in", async ({ newBrowser, guild }) => {
  const [, bram] = await enrol(guild, NAMES.slice(0, 2));
  const [session, rats] = [await guild.session("The mine", 4), await guild.quest("Rats", "C")];
  const page = await newBrowser();
  await page.goto(`${guild.link}#/quests/${session.id}`);
  await signIn(page, "aria");
  await press(page, "Join: The mine");
  await expect(signUps(page, "Seated")).toHaveText(["Aria You"]);

  await page.goto(`${guild.link}#/quests/${rats.id}`);
  await expect(button(page, "Take solo: Rats")).toBeVisible();
  await guild.take(rats, bram);
  await expect(page.getByText("This quest has left the board")).toBeVisible();
});

test("a hunter is told why they cannot join a session", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("aria");
  await guild.session("For novices", 4, { max_power_each: 40 });
  await followLink(page, "Sessions");
  await followLink(page, "Board");
  await expect(questCard(page, "For novices").locator(".ineligible")).toContainText("40");
});

test("a hunter is not signed up for a session whose start has changed unseen", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const session = await guild.session("The mine", 4, { starts_at: "2099-01-01T12:00:00Z" });
  const page = await signedIn("aria");
  await followLink(page, "Board");
  await blockEventStream(page);
  await guild.call("PATCH", `/quests/${session.id}`, { starts_at: "2099-01-02T12:00:00Z" });
  await press(page, "Join: The mine");
  await expect(toasts(page)).toContainText("The terms of “The mine” have changed, so nothing was done.");
  await expect(questCard(page, "The mine")).toContainText("Jan 2, 2099");
  await press(page, "Join: The mine");
  await expect(questCard(page, "The mine")).toContainText("You are signed up.");
  expect((await guild.list(`/quests/${session.id}/sign-ups`)).map(({ hunter }) => hunter.id)).toEqual([aria.id]);
});

test("a hunter is told that their session starts soon", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const session = await guild.session("The mine", 4, { starts_at: "2099-01-01T12:00:00Z" });
  await guild.signUp(session, aria);
  const page = await signedIn("aria");
  await guild.call("PATCH", `/quests/${session.id}`, { starts_at: new Date(Date.now() + 1_800_000).toISOString() });
  await expect(toasts(page)).toContainText("“The mine” starts ");
});
