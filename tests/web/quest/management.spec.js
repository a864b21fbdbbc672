import {
  amount,
  button,
  dialog,
  expand,
  field,
  fill,
  followLink,
  press,
  questCard,
  region,
  settled,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const rankPreview = (page) => dialog(page).getByRole("status");

const money = (page, name) => dialog(page).getByRole("group", { name, exact: true });

/** Bram and Aria, and a quest that needs a review and does not divide evenly between them. */
async function silkRoad(guild) {
  const hunters = [await guild.hunter("Bram", 60), await guild.hunter("Aria", 81)];
  return { hunters, quest: await guild.quest("Silk road", "B", { reward_coppers: 25_005, needs_review: true }) };
}

test("an edit keeps the terms that it does not touch, and clears those that it empties @phone", async ({
  signedIn,
  guild,
}) => {
  const rope = await guild.post("/items", { name: "Rope" });
  const first = await guild.quest("First", "C");
  const quest = await guild.session("The abbey", 4, {
    loot: [{ item_id: rope.id, quantity: 3 }],
    requires: [first.id],
    tasks: [{ key: "bell", count: 2 }],
    starts_at: "2099-03-08T19:30:15Z",
    min_power_each: 30,
    max_power_each: 90,
  });
  const page = await signedIn("guildmaster", { timezoneId: "America/New_York" });
  await visit(page, `quests/${quest.id}`);
  await expect(region(page, "Prerequisites")).toContainText("First");
  await press(page, "Edit");
  await expect(field(page, "Starts")).toHaveValue("2099-03-08T15:30");
  await expect(dialog(page).locator("summary")).toHaveText([
    "Loot 3 × Rope",
    "Prerequisites First",
    "Tasks bell",
    "Opening and closing always open",
  ]);
  await submitDialog(page, "Save changes", { Title: "The drowned abbey" });
  expect(await guild.get(`/quests/${quest.id}`)).toEqual({ ...quest, title: "The drowned abbey" });

  await settled(page);
  await press(page, "Edit");
  await field(await expand(page, "Loot"), "Item 1").selectOption("No item");
  await press(await expand(page, "Prerequisites"), "Remove: First");
  await fill(await expand(page, "Tasks"), { "Key 1": "" });
  await guild.call("PATCH", `/quests/${quest.id}`, { loot: [{ item_id: rope.id, quantity: 5 }] });
  await fill(page, { Seats: "" });
  await press(page, "Save changes");
  await expect(dialog(page)).toContainText("the loot is now 5 × Rope");
  await submitDialog(page, "Save changes");
  expect(await guild.get(`/quests/${quest.id}`)).toMatchObject({
    loot: [],
    requires: [],
    tasks: [],
    seats: null,
    starts_at: null,
    max_power_each: null,
  });
});

test("the form that posts a quest previews its rank and minimum reward", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Quests");
  await button(page, "Post a quest").click();
  await page.getByRole("radio", { name: "Escort" }).check();
  await fill(money(page, "Price of the goods"), { Gold: 100 });
  await expect(rankPreview(page)).toContainText("Rank A");
  await fill(money(page, "Price of the goods"), { Copper: 1 });
  await expect(amount(rankPreview(page), "10 gold")).toBeVisible();
  await fill(money(page, "Price of the goods"), { Gold: 10 });
  await expect(amount(rankPreview(page), "50 silver")).toBeVisible();
  await fill(money(page, "Reward"), { Gold: 2, Silver: 50, Copper: 5 });
  await field(page, "Review the result before paying").check();
  await page.getByRole("spinbutton", { name: "Days" }).fill("1");
  await page.getByRole("spinbutton", { name: "Hours" }).fill("2");
  await submitDialog(page, "Post quest", { Title: "Silk road", Goods: "Silk", Destination: "Port Ash" });
  await expect(questCard(page, "Silk road")).toContainText("Escort Silk to Port Ash");
  expect(await guild.list("/quests")).toMatchObject([
    { rank: "B", reward_coppers: 25_005, time_limit_seconds: 93_600 },
  ]);
});

test("the Guild Master takes and submits a quest for a suggested party", async ({ signedIn, guild }) => {
  await silkRoad(guild);
  const page = await signedIn("guildmaster");
  await followLink(page, "Quests");
  await followLink(page, "Silk road");
  await button(region(page, "Suggested parties"), /^Form party/).click();
  await expect(toasts(page)).toContainText("Aria’s Company is formed");
  await button(page, "Take for a hunter").click();
  await button(page, "Choose: Bram").click();
  await button(page, "Take with party: Silk road").click();
  await button(page, "Submit for them").click();
  await submitDialog(page, "Submit result", { Result: "Delivered, mostly." });
  expect(await guild.list("/quests?state=submitted")).toMatchObject([{ result: "Delivered, mostly." }]);
});

test("the Guild Master rejects a result, and approves the next", async ({ signedIn, guild }) => {
  const { hunters, quest } = await silkRoad(guild);
  const [bram] = hunters;
  await guild.party("Aria’s Company", hunters);
  const page = await signedIn("guildmaster");
  await expect(region(page, "Waiting for review")).toContainText("Nothing waits for you");
  await guild.take(quest, bram, "party");
  await guild.submit(quest, bram, "Delivered, mostly.");
  await expect(region(page, "Waiting for review")).toContainText("Delivered, mostly.");
  await button(page, "Reject: Silk road").click();
  await submitDialog(page, "Send back", { Note: "All of it, please." });
  await expect(region(page, "Out on quests")).toContainText("Aria’s Company");
  await guild.submit(quest, bram, "Every bolt.");
  await button(page, "Approve: Silk road").click();
  await expect(toasts(page)).toContainText("1 gold 25 silver 2 copper to each of 2 hunters");
  await expect(region(page, "Recent events")).toContainText("Aria’s Company completed Silk road");
  await expect(page.getByRole("img", { name: /Quests completed by day.*: 1 quest$/ })).toBeVisible();
});

test("a taken quest's terms can be edited only after its release, and it can then be deleted", async ({
  signedIn,
  guild,
}) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Lanterns", [aria, bram]);
  const quest = await guild.quest("Troll", "B", { time_limit_seconds: 3661 });
  await guild.take(quest, aria, "party");
  const page = await signedIn("guildmaster");
  await followLink(page, "Parties");
  await button(page, "Edit: The Lanterns").click();
  await submitDialog(page, "Save changes", { "Party name": "The Torches" });
  await followLink(page, "Troll");
  await button(page, "Edit").click();
  await expect(dialog(page)).toContainText("The terms are fixed");
  await submitDialog(page, "Save changes", { Title: "Bridge troll" });
  await button(page, "Release").click();
  await submitDialog(page, "Release quest");
  await button(page, "Edit").click();
  await submitDialog(page, "Save changes", { "Monster power": 30 });
  expect(await guild.list("/quests")).toMatchObject([{ title: "Bridge troll", rank: "C", time_limit_seconds: 3661 }]);
  await button(page, "Delete").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("The board is bare")).toBeVisible();
});
