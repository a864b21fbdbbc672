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

test("a Guild Master's day", async ({ signedIn, guild }) => {
  await guild.hunter("Bram", 60);
  const page = await signedIn("guildmaster");
  await expect(region(page, "Waiting for review")).toContainText("Nothing waits for you");

  await test.step("enrols a hunter", async () => {
    await followLink(page, "Hunters");
    await button(page, "Enrol a hunter").click();
    await fill(dialog(page), { Power: 80 });
    await expect(rankPreview(page)).toContainText("Rank A");
    await fill(dialog(page), { Power: 81 });
    await expect(rankPreview(page)).toContainText("Rank S");
    await submitDialog(page, "Enrol hunter", { Name: "Aria", Username: "aria" });
    await expect(page.getByRole("link", { name: "Aria" })).toBeVisible();
  });

  await test.step("posts a quest", async () => {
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
    await submitDialog(page, "Post quest", {
      Title: "Silk road",
      Goods: "Silk",
      Destination: "Port Ash",
      Days: 1,
      Hours: 2,
    });
    await expect(questCard(page, "Silk road")).toContainText("Escort Silk to Port Ash");
    expect(await guild.list("/quests")).toMatchObject([
      { rank: "B", reward_coppers: 25_005, time_limit_seconds: 93_600 },
    ]);
  });

  await test.step("forms the suggested party, and takes and submits for it", async () => {
    await followLink(page, "Silk road");
    await button(region(page, "Suggested parties"), /^Form party/).click();
    await expect(toasts(page)).toContainText("Aria’s Company is formed");
    await button(page, "Take for a hunter").click();
    await button(page, "Choose: Bram").click();
    await button(page, "Take with party: Silk road").click();
    await button(page, "Submit for them").click();
    await submitDialog(page, "Submit result", { Result: "Delivered, mostly." });
  });

  await test.step("rejects the result, then approves the next", async () => {
    await followLink(page, "Overview");
    await expect(region(page, "Waiting for review")).toContainText("Delivered, mostly.");
    await button(page, "Reject: Silk road").click();
    await submitDialog(page, "Send back", { Note: "All of it, please." });
    await expect(region(page, "Out on quests")).toContainText("Aria’s Company");
    const [[quest], [bram]] = [await guild.list("/quests?state=taken"), await guild.list("/hunters")];
    await guild.submit(quest, bram, "Every bolt.");
    await button(page, "Approve: Silk road").click();
    await expect(toasts(page)).toContainText("1 gold 25 silver 2 copper to each of 2 hunters");
    await expect(region(page, "Recent events")).toContainText("Aria’s Company completed Silk road");
    await expect(page.getByRole("img", { name: /Quests completed by day.*: 1 quest$/ })).toBeVisible();
  });

  await test.step("adjusts a purse", async () => {
    await followLink(page, "Hunters");
    await followLink(page, "Aria");
    await button(page, "Adjust purse").click();
    await page.getByRole("radio", { name: "Take money" }).check();
    await fill(dialog(page), { Gold: 9, Reason: "A broken window" });
    await button(page, "Write in ledger").click();
    await expect(field(page, "Gold")).toHaveAttribute("aria-invalid", "true");
    await submitDialog(page, "Write in ledger", { Gold: 1 });
    await expect(amount(region(page, "Purse and ledger"), "25 silver 2 copper").first()).toBeVisible();
  });

  await test.step("reads the ledger and audits it", async () => {
    await followLink(page, "Ledger");
    await expect(amount(region(page, "Treasury"), "1 copper")).toBeVisible();
    await expect(region(page, "Transfers").getByRole("listitem")).toHaveCount(4);
    await button(page, "Run the audit").click();
    await expect(region(page, "Audit")).toContainText("The books balance.");
  });
});

test("hunters, parties and quests are edited, released and deleted", async ({ signedIn, guild }) => {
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

  await followLink(page, "Hunters");
  await button(page, "Delete: Bram").click();
  await button(dialog(page), "Delete").click();
  await expect(dialog(page).getByRole("alert")).toContainText(/party|Torches/);
  await button(page, "Cancel").click();
  await followLink(page, "Parties");
  await button(page, "Delete: The Torches").click();
  await submitDialog(page, "Delete");
  await followLink(page, "Hunters");
  await button(page, "Delete: Bram").click();
  await submitDialog(page, "Delete");
  await button(page, "Edit: Aria").click();
  await submitDialog(page, "Save changes", { Power: 30, Age: 27 });
  expect(await guild.list("/hunters")).toMatchObject([{ name: "Aria", rank: "C", age: 27, party: null }]);
});

test("an edit keeps the terms that it does not touch, and clears those that it empties", async ({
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
  await expect(dialog(page).locator("summary")).toHaveText(["Loot 3 × Rope", "Prerequisites First", "Tasks bell"]);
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
