import { readFile } from "node:fs/promises";
import {
  button,
  dialog,
  expand,
  field,
  fill,
  followLink,
  press,
  questCard,
  region,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const NAMES = ["Aria", "Bram", "Cass", "Dorn", "Edda", "Finn", "Gale"];

const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
const signUps = (page, name) => page.getByRole("list", { name }).locator("li > span");
const agendaRows = (page) => region(page, "Coming up").locator(".row");

async function atSessions(signedIn, username, options) {
  const page = await signedIn(username, options);
  await followLink(page, "Sessions");
  return page;
}

test("a weekly session is seated by the longest wait, moved and cancelled, and calendars follow @phone", async ({
  signedIn,
  guild,
}) => {
  test.slow();
  await guild.adopt("tabletop");
  const hunters = [];
  for (const name of NAMES) hunters.push(await guild.hunter(name, 1));
  await guild.hunter("Olga", 1);
  const objective = { type: "custom", name: "Last week", rank: "tier1" };
  const last = await guild.post("/quests", { title: "Last week", objective, seats: 2 });
  await guild.post(`/quests/${last.id}/settle`, { hunter_ids: [hunters[0].id, hunters[2].id] });

  const master = await atSessions(signedIn, "guildmaster", { timezoneId: "UTC" });
  await press(master, "Plan a session");
  await expect(dialog(master).getByRole("group", { name: "Time limit" })).toBeHidden();
  await press(dialog(master), "Remove: Guild Master");
  await field(master, "Find a host").fill("olg");
  await press(master, "Choose: Olga");
  await field(master, "Seats go to").selectOption("longest_wait");
  await fill(dialog(master).getByRole("group", { name: "Length" }), { Hours: 3 });
  await submitDialog(master, "Post session", { Title: "The abbey", Starts: "2099-07-04T19:00", Location: "The mill" });
  await region(master, "Coming up").getByRole("link", { name: "The abbey" }).press("Enter");
  await press(master, "Copy to later dates: The abbey");
  await submitDialog(master, "Post copies", { Copies: 3 });
  const [first, second] = await guild.list("/quests?sign_up=true");

  const aria = await atSessions(signedIn, "aria", { timezoneId: "UTC" });
  await expect(region(aria, "Coming up").getByRole("heading", { level: 3 })).toHaveText(
    [4, 11, 18, 25].map((day) => `Saturday, July ${day}, 2099`),
  );
  const [top, bottom] = [await agendaRows(aria).first().boundingBox(), await agendaRows(aria).last().boundingBox()];
  expect(bottom.y + bottom.height - top.y).toBeLessThan(480);
  for (const place of [0, 1]) {
    await press(agendaRows(aria).nth(place), "Sign up: The abbey");
    await expect(agendaRows(aria).nth(place).locator(".tag")).toHaveText("Signed up");
  }
  for (const hunter of hunters.slice(1)) await guild.signUp(first, hunter);
  await expect(agendaRows(aria).first()).toContainText(/with Olga.*The mill.*7 signed up for 5 seats/);
  await press(aria, "My calendar");
  await press(aria, "Make a link");
  const url = await field(aria, "Link").inputValue();
  await press(aria, "Done");

  const olga = await signedIn("olga");
  await region(olga, "You host").getByRole("link").first().press("Enter");
  await press(olga, "Give out seats: The abbey");
  await expect(dialog(olga)).toContainText("Waiting, in this order: Aria and Cass.");
  await submitDialog(olga, "Give out seats");
  await expect(signUps(olga, "Seated")).toHaveText(["Bram", "Dorn", "Edda", "Finn", "Gale"]);
  await expect(agendaRows(aria).first().locator(".tag")).toHaveText("Waiting, no. 1");
  const downloading = olga.waitForEvent("download");
  await press(olga, "Add to calendar: The abbey");
  expect(await readFile(await (await downloading).path(), "utf8")).toContain("DTEND:20990704T220000Z");

  await press(master, "Edit");
  await submitDialog(master, "Save changes", { Starts: "2099-07-05T18:00" });
  await expect(toasts(aria)).toContainText(/was moved from Saturday 19:00.* to Sunday 18:00/);
  await olga.goto(`${guild.link}#/quests/${second.id}`);
  await expect(questCard(olga, "The abbey")).toContainText("Jul 11");
  await press(olga, "Cancel session: The abbey");
  await submitDialog(olga, "Call it off", { Reason: "The <b>river</b> is up." });
  await expect(signUps(olga, "Signed up")).toHaveText(["Aria"]);
  await expect(region(aria, "Cancelled")).toContainText("The <b>river</b> is up.");
  await expect(agendaRows(aria)).toHaveCount(3);
  expect((await (await fetch(url)).text()).match(/^(DTSTART|STATUS):.*/gm)).toEqual([
    "DTSTART:20990705T180000Z",
    "STATUS:TENTATIVE",
    "DTSTART:20990711T190000Z",
    "STATUS:CANCELLED",
  ]);
});

test("a host without permissions chooses the seats, and settles once the start has passed @phone", async ({
  signedIn,
  guild,
}) => {
  const [aria, bram, olga] = [
    await guild.hunter("Aria", 85),
    await guild.hunter("Bram", 85),
    await guild.hunter("Olga", 50),
  ];
  await guild.changeRulebook({ host_reward: { amount_coppers: 70, renown: 0 } });
  const session = await guild.session("The mine", 1, { seating: "chosen", host_id: olga.id, starts_at: inHours(50) });
  for (const hunter of [aria, bram]) await guild.signUp(session, hunter);
  const [host, player] = [await atSessions(signedIn, "olga"), await atSessions(signedIn, "bram")];

  await region(host, "Coming up").getByRole("link", { name: "The mine" }).press("Enter");
  await press(host, "Give out seats: The mine");
  for (const name of ["Aria", "Bram"]) await field(host, name).check();
  await press(dialog(host), "Give out seats");
  await expect(dialog(host)).toContainText("Tick no more than there are seats.");
  await field(host, "Aria").uncheck();
  await submitDialog(host, "Give out seats");
  await expect(agendaRows(player).locator(".tag")).toHaveText("Seated");

  await guild.call("PATCH", `/quests/${session.id}`, { starts_at: inHours(-9) });
  await expect(agendaRows(player)).toHaveCount(0);
  await expect(button(player, "Settle: The mine")).toBeHidden();
  await followLink(host, "Sessions");
  await press(region(host, "To settle"), "Settle: The mine");
  await expect(dialog(host).getByRole("status")).toContainText("Olga gets 70 copper for hosting.");
  await submitDialog(host, "Settle and pay");
  expect(await guild.purse(olga)).toBe(70);

  const master = await atSessions(signedIn, "guildmaster");
  await expect(region(master, "Past sessions")).toContainText("Olga received 70 copper for hosting.");
  await press(master, "Correct: The mine");
  await fill(await expand(master, "Host’s reward"), { Copper: 20 });
  await expect(dialog(master).getByRole("status")).toHaveText("For hosting, Olga will give back 50 copper.");
  await submitDialog(master, "Save the correction");
  expect(await guild.purse(olga)).toBe(20);

  await press(player, "Longest waits");
  await expect(dialog(player).locator(".row")).toHaveText([/Aria.*not played/, /Olga/, /Bram.*last played/]);
});

test("at short notice the form still leaves time to sign up before the seats are given out", async ({
  signedIn,
  guild,
}) => {
  await guild.adopt("tabletop");
  const master = await signedIn("guildmaster", { timezoneId: "UTC" });
  await master.goto(`${guild.link}#/sessions`);
  await press(master, "Plan a session");
  await field(master, "Seats go to").selectOption("longest_wait");
  await submitDialog(master, "Post session", { Title: "Tonight", Starts: inHours(10).slice(0, 16) });

  const [session] = await guild.list("/quests?sign_up=true");
  expect((Date.parse(session.seating_at) - Date.now()) / 3_600_000).toBeCloseTo(5, 0);
  expect(session).toMatchObject({ awaits_seating: true, host_name: "Guild Master" });
});

test("a calendar link is ended only after a question", async ({ signedIn, guild }) => {
  const { objective } = await guild.quest("Barn owls", "C");
  await guild.post("/quests", { title: "The abbey", objective, seats: 2 });
  await guild.hunter("Aria", 60);
  const aria = await signedIn("aria");
  await visit(aria, "sessions");
  await press(aria, "My calendar");
  await press(aria, "Make a link");
  const url = await field(aria, "Link").inputValue();
  await press(aria, "Done");

  await press(aria, "My calendar");
  await press(aria, "End my link");
  expect((await aria.request.get(url)).status()).toBe(200);
  await press(aria, "End the link");
  await expect.poll(async () => (await aria.request.get(url)).status()).toBe(404);
});
