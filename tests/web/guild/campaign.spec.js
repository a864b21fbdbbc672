// Follows docs/guide/campaign.md.

import {
  button,
  dialog,
  field,
  fill,
  followLink,
  press,
  region,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { PASSWORD } from "../support/server.js";
import { choose, downloaded, importRows } from "../support/sheets.js";

const ROSTER = `Player,Character,Level,Class,GP
Sam,Mira,3,Bard,25
Sam,Tobin,2,Rogue,10
${["Bram", "Cass", "Dorn", "Edda", "Finn", "Gale"].map((name, place) => `P${place},${name},1,Monk,0`).join("\n")}
`;
const IN_UTC = { timezoneId: "UTC" };

const agenda = (page) => region(page, "Coming up").locator(".row");
const names = (page, list) => page.getByRole("list", { name: list }).locator("li > span");

async function openSession(page, title, place = 0) {
  await followLink(page, "Sessions");
  await region(page, "Coming up").getByRole("link", { name: title }).nth(place).press("Enter");
  await page.getByRole("heading", { level: 1, name: title }).waitFor();
}

test("an organiser runs a campaign by the guide @phone", async ({ signedIn, newBrowser, guild }) => {
  test.setTimeout(240_000);
  const master = await signedIn("guildmaster", IN_UTC);
  const [sam, nell] = [await newBrowser(IN_UTC), await newBrowser(IN_UTC)];
  const passwords = { Password: PASSWORD, "Repeat the password": PASSWORD };
  let calendar;

  await test.step("start, and bring in the players", async () => {
    await press(master, "Play tabletop");
    await region(master, "Your game: Tabletop").waitFor();
    await followLink(master, "Sheets");
    await choose(master, ROSTER);
    await importRows(master, 8);
    await followLink(master, "Hunters");
    await followLink(master, "Invitations");
    await press(master, "Links for the roll");
    const links = String((await downloaded(master, () => press(master, "Make and download"))).bytes);
    expect(links).not.toContain("Tobin");
    await sam.goto(new URL(/^sam,Mira,(.*?)\r/m.exec(links)[1], guild.url).href);
    await fill(sam, passwords);
    await press(sam, "Set your password");
    await followLink(sam, "Profile");
    await expect(region(sam, "Your characters").locator(".row")).toHaveText([/Mira.*Bard/, /Tobin.*Rogue/]);
  });

  await test.step("post a weekly session", async () => {
    await followLink(master, "Sessions");
    await press(master, "Plan a session");
    await field(master, "Seats go to").selectOption({ label: "Those who have waited longest" });
    await submitDialog(master, "Post session", { Title: "The abbey", Starts: "2099-07-04T19:00", Location: "Mill" });
    // The event of a guild's first session redraws the screen, which could take the focus from a key that is pressed.
    await master.reload();
    await openSession(master, "The abbey");
    await press(master, "Copy to later dates: The abbey");
    await submitDialog(master, "Post copies", { Copies: 2 });
  });

  await test.step("seven apply for five seats", async () => {
    const [, tobin, ...others] = await guild.list("/hunters");
    const [first] = await guild.list("/quests?sign_up=true");
    const last = await guild.post("/quests", { title: "Last week", objective: first.objective, seats: 2 });
    await guild.post(`/quests/${last.id}/settle`, { hunter_ids: [tobin.id, others[0].id] });
    await followLink(sam, "Sessions");
    for (const place of [0, 1]) {
      await press(agenda(sam).nth(place), "Sign up: The abbey");
      await expect(agenda(sam).nth(place).locator(".tag")).toHaveText("Signed up");
    }
    await press(sam, "My calendar");
    await press(sam, "Make a link");
    calendar = await field(sam, "Link").inputValue();
    await press(sam, "Done");
    for (const hunter of others) await guild.signUp(first, hunter);

    await expect(master.getByRole("main")).toContainText("7 signed up");
    await press(master, "Give out seats: The abbey");
    await submitDialog(master, "Give out seats");
    await expect(names(master, "Seated")).toHaveText(["Cass", "Dorn", "Edda", "Finn", "Gale"]);
    await expect(agenda(sam).first().locator(".tag")).toHaveText("Waiting, no. 1");
  });

  await test.step("move one and cancel one", async () => {
    await press(master, "Edit");
    await submitDialog(master, "Save changes", { Starts: "2099-07-05T18:00" });
    await expect(toasts(sam)).toContainText("was moved");
    await openSession(master, "The abbey", 1);
    await press(master, "Cancel session: The abbey");
    await submitDialog(master, "Call it off", { Reason: "The river is up." });
    await expect(region(sam, "Cancelled")).toContainText("The river is up.");
    expect((await (await fetch(calendar)).text()).match(/^(DTSTART|STATUS):.*/gm)).toEqual([
      ...["DTSTART:20990705T180000Z", "STATUS:TENTATIVE"],
      ...["DTSTART:20990711T190000Z", "STATUS:CANCELLED"],
    ]);
  });

  await test.step("a newcomer makes a character, and is approved", async () => {
    await visit(master, "invitations");
    await press(master, "Invite newcomers");
    await press(dialog(master), "Make link");
    await nell.goto(await field(master, "Link").inputValue());
    await press(master, "Done");
    await fill(nell, { Name: "Ash", Username: "nell", ...passwords });
    await press(nell, "Join the guild");
    await followLink(nell, "Profile");
    await press(nell, "Make a character");
    await submitDialog(nell, "Make character", { Name: "Wren", Class: "Druid" });

    await followLink(master, "Overview");
    await press(region(master, "Characters to approve"), "Send back: Wren");
    await submitDialog(master, "Send back", { Note: "Link the sheet." });
    await expect(region(nell, "Your characters")).toContainText("Link the sheet.");
    await press(nell, "Edit: Wren");
    await submitDialog(nell, "Ask again", { "Sheet link": "https://example.org/wren" });
    const sheet = region(master, "Characters to approve").getByRole("link", { name: "Sheet link" });
    await expect(sheet).toHaveAttribute("href", "https://example.org/wren");
    await press(master, "Approve: Wren");
    await press(nell, "Play: Wren");
    await expect(nell.getByRole("banner")).toContainText("Wren");
  });

  await test.step("a proposal becomes a session, which the newcomer plays", async () => {
    await press(sam, "Propose a session");
    await submitDialog(sam, "Propose", { Title: "The barrow", When: "2099-08-01T19:00" });
    await press(nell, "Count me in: The barrow");
    await expect(region(master, "Proposals")).toContainText(/Interested: .?Mira.? and .?Wren/);
    await press(master, "Plan it: The barrow");
    await submitDialog(master, "Post session", { "XP for each hunter": 300 });
    await openSession(master, "The barrow");
    await expect(names(master, "Seated")).toHaveText(["Mira", "Wren"]);
    await press(master, "Settle: The barrow");
    await submitDialog(master, "Settle and pay", { Recap: "Mira fell." });
    await expect(region(nell, "Your progress")).toContainText("Level 2");
  });

  await test.step("a first character dies, and the player goes on", async () => {
    await followLink(sam, "Profile");
    await press(sam, "Retire: Mira");
    await submitDialog(sam, "Retire");
    await expect(sam.getByRole("banner")).toContainText("Tobin");
    await expect(button(sam, "Sign up: The abbey").first()).toBeVisible();
    await expect(sam.getByRole("main")).not.toContainText("retired");
  });
});
