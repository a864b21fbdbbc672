import { amount, button, complete, dialog, field, fill, follow, notice, region, toasts } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { GOLD } from "./support/guild.js";

const appraisal = (page) => dialog(page).getByRole("status");
const money = (page, name) => dialog(page).getByRole("group", { name, exact: true });

test("a Guild Master's day", async ({ signedIn, guild }) => {
  await guild.hunter("Bram", 60);
  const page = await signedIn("guildmaster");
  await expect(region(page, "Waiting for review")).toContainText("Nothing waits for you");

  await test.step("enrols a hunter", async () => {
    await follow(page, "Hunters");
    await button(page, "Enrol a hunter").click();
    await fill(dialog(page), { Power: 80 });
    await expect(appraisal(page)).toContainText("Rank A");
    await fill(dialog(page), { Power: 81 });
    await expect(appraisal(page)).toContainText("Rank S");
    await complete(page, "Enrol hunter", { Name: "Aria", Username: "aria" });
    await expect(page.getByRole("link", { name: "Aria" })).toBeVisible();
  });

  await test.step("posts a quest", async () => {
    await follow(page, "Quests");
    await button(page, "Post a quest").click();
    await page.getByRole("radio", { name: "Escort" }).check();
    await fill(money(page, "Price of the goods"), { Gold: 100 });
    await expect(appraisal(page)).toContainText("Rank A");
    await fill(money(page, "Price of the goods"), { Copper: 1 });
    await expect(amount(appraisal(page), "10 gold")).toBeVisible();
    await fill(money(page, "Price of the goods"), { Gold: 10 });
    await expect(amount(appraisal(page), "50 silver")).toBeVisible();
    await fill(money(page, "Reward"), { Gold: 2, Silver: 50, Copper: 5 });
    await field(page, "Review the result before paying").check();
    await complete(page, "Post quest", {
      Title: "Silk road",
      Goods: "Silk",
      Destination: "Port Ash",
      Days: 1,
      Hours: 2,
    });
    await expect(notice(page, "Silk road")).toContainText("Escort Silk to Port Ash");
    expect(await guild.list("/quests")).toMatchObject([
      { rank: "B", reward_coppers: 25_005, time_limit_seconds: 93_600 },
    ]);
  });

  await test.step("forms the suggested party, and takes and submits for it", async () => {
    await follow(page, "Silk road");
    await button(region(page, "Suggested parties"), /^Form party/).click();
    await expect(toasts(page)).toContainText("Aria’s Company is formed");
    await button(page, "Take for a hunter").click();
    await button(page, "Choose: Bram").click();
    await button(page, "Take with party: Silk road").click();
    await button(page, "Submit for them").click();
    await complete(page, "Submit result", { Result: "Delivered, mostly." });
  });

  await test.step("rejects the result, then approves the next", async () => {
    await follow(page, "Overview");
    await expect(region(page, "Waiting for review")).toContainText("Delivered, mostly.");
    await button(page, "Reject: Silk road").click();
    await complete(page, "Send back", { Note: "All of it, please." });
    await expect(region(page, "Out on quests")).toContainText("Aria’s Company");
    const [[quest], [bram]] = [await guild.list("/quests?state=taken"), await guild.list("/hunters")];
    await guild.submit(quest, bram, "Every bolt.");
    await button(page, "Approve: Silk road").click();
    await expect(toasts(page)).toContainText("1 gold 25 silver 2 copper to each of 2 hunters");
    await expect(region(page, "Recent events")).toContainText("Aria’s Company completed Silk road");
    await expect(page.getByRole("img", { name: /Quests completed by day.*: 1 quest$/ })).toBeVisible();
  });

  await test.step("adjusts a purse", async () => {
    await follow(page, "Hunters");
    await follow(page, "Aria");
    await button(page, "Adjust purse").click();
    await page.getByRole("radio", { name: "Take money" }).check();
    await fill(dialog(page), { Gold: 9, Reason: "A broken window" });
    await button(page, "Write in ledger").click();
    await expect(field(page, "Gold")).toHaveAttribute("aria-invalid", "true");
    await complete(page, "Write in ledger", { Gold: 1 });
    await expect(amount(region(page, "Purse and ledger"), "25 silver 2 copper").first()).toBeVisible();
  });

  await test.step("reads the ledger and audits it", async () => {
    await follow(page, "Ledger");
    await expect(amount(region(page, "Treasury"), "1 copper")).toBeVisible();
    await expect(region(page, "Transfers").getByRole("listitem")).toHaveCount(4);
    await button(page, "Run the audit").click();
    await expect(region(page, "Audit")).toContainText("The books balance.");
  });
});

test("the server's errors appear beside their fields", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("guildmaster");
  await follow(page, "Hunters");
  await button(page, "Enrol a hunter").click();

  await button(page, "Enrol hunter").click();
  await expect(field(page, "Name")).toHaveAccessibleDescription("This is needed.");
  await fill(dialog(page), { Name: "Another Aria", Username: "ARIA", Power: 101, Password: "short" });
  await button(page, "Enrol hunter").click();
  await expect(field(page, "Power")).toHaveAccessibleDescription(/100/);
  await expect(field(page, "Power")).toBeFocused();
  await expect(field(page, "Password")).toHaveAccessibleDescription(/12/);
  await fill(dialog(page), { Power: 50, Password: "" });
  await button(page, "Enrol hunter").click();
  await expect(page.locator("[aria-invalid]")).toHaveAccessibleName("Username");
  await button(page, "Cancel").click();

  await follow(page, "Quests");
  await button(page, "Post a quest").click();
  await page.getByRole("radio", { name: "Subjugation" }).check();
  await fill(dialog(page), { Title: "Mice", Monster: "Mouse", "Monster power": 29 });
  await expect(appraisal(page)).toContainText("at least 30 power");
  await button(page, "Post quest").click();
  await expect(field(page, "Monster power")).toHaveAccessibleDescription(/30/);
});

test("hunters, parties and quests are edited, released and deleted", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Lanterns", [aria, bram]);
  const quest = await guild.quest("Troll", "B", { time_limit_seconds: 3661 });
  await guild.take(quest, aria, "party");
  const page = await signedIn("guildmaster");

  await follow(page, "Parties");
  await button(page, "Edit: The Lanterns").click();
  await complete(page, "Save changes", { "Party name": "The Torches" });
  await follow(page, "Troll");
  await button(page, "Edit").click();
  await expect(dialog(page)).toContainText("The terms are fixed");
  await complete(page, "Save changes", { Title: "Bridge troll" });
  await button(page, "Release").click();
  await complete(page, "Release quest");
  await button(page, "Edit").click();
  await complete(page, "Save changes", { "Monster power": 30 });
  expect(await guild.list("/quests")).toMatchObject([{ title: "Bridge troll", rank: "C", time_limit_seconds: 3661 }]);
  await button(page, "Delete").click();
  await complete(page, "Delete");
  await expect(page.getByText("The board is bare")).toBeVisible();

  await follow(page, "Hunters");
  await button(page, "Delete: Bram").click();
  await button(dialog(page), "Delete").click();
  await expect(dialog(page).getByRole("alert")).toContainText(/party|Torches/);
  await button(page, "Cancel").click();
  await follow(page, "Parties");
  await button(page, "Delete: The Torches").click();
  await complete(page, "Delete");
  await follow(page, "Hunters");
  await button(page, "Delete: Bram").click();
  await complete(page, "Delete");
  await button(page, "Edit: Aria").click();
  await complete(page, "Save changes", { Power: 30, Age: 27 });
  expect(await guild.list("/hunters")).toMatchObject([{ name: "Aria", rank: "C", age: 27, party: null }]);
});

test("the party builder shows power and ranks, and warns of a party that could take nothing", async ({
  signedIn,
  guild,
}) => {
  for (const [name, power] of Object.entries({ Aria: 100, Bram: 50, Cass: 49, Dov: 51, Eli: 40 }))
    await guild.hunter(name, power);
  const page = await signedIn("guildmaster");
  const ranks = page.locator(".party-summary li");
  await follow(page, "Parties");
  await button(page, "Form a party").click();
  await expect(dialog(page)).toContainText("Below rank B");

  await button(page, "Add: Aria").click();
  await button(page, "Add: Bram").click();
  await expect(ranks).toContainText(["150 more power", "50 more power", "Can take"]);
  await button(page, "Add: Cass").click();
  await expect(dialog(page)).toContainText("Party power 199");
  await expect(dialog(page)).toContainText("could take nothing");
  await button(page, "Remove: Cass").click();
  await button(page, "Add: Dov").click();
  await expect(ranks).toContainText(["99 more power", "Can take", "At most 2 hunters"]);
  await complete(page, "Form party", { "Party name": "The Lanterns" });

  expect(await guild.list("/parties")).toMatchObject([{ power: 201, eligible_ranks: ["A"] }]);
});

test("a suggested party gets another name when its first is taken", async ({ signedIn, guild }) => {
  await guild.party("Aria’s Company", [await guild.hunter("Cass", 50), await guild.hunter("Dov", 50)]);
  await guild.hunter("Aria", 70);
  await guild.hunter("Bram", 45);
  await guild.quest("Troll", "B");
  const page = await signedIn("guildmaster");
  await follow(page, "Parties");
  await button(page, "Suggest a party").click();
  await button(page, "Choose: Troll").click();
  await complete(page, /^Form party/);
  await expect(page.getByRole("heading", { name: "Aria’s Band" })).toBeVisible();
});

test("the Guild Master gives a hero damage, experience, potions and gear", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const hero = `/hunters/${aria.id}/hero`;
  await guild.post(hero, { class: "archer" });
  const page = await signedIn("guildmaster");
  await page.goto(`${guild.link}#${hero}`);

  await button(page, "Give experience").click();
  await complete(page, "Give experience", { Amount: 700 });
  await expect(page.getByRole("heading", { name: "Level 2 Archer" })).toBeVisible();
  await button(page, "Edit hero").click();
  await field(page, "Large potions").waitFor();
  await guild.post(`${hero}/potion`, { size: "small" });
  await complete(page, "Save changes", { "Large potions": 4 });
  expect((await guild.get(hero)).inventory).toEqual({ small: 1, medium: 1, large: 4 });
  await button(page, "Deal damage").click();
  await complete(page, "Deal damage", { Amount: 120 });
  await expect(toasts(page)).toContainText("fainted");
  await expect(page.getByText("No hero yet")).toBeVisible();

  await follow(page, "Gear");
  await button(page, "Grant gear").click();
  await page.getByRole("radio", { name: "Leg" }).check();
  await complete(page, "Grant gear", { Name: "Ranger Leggings", Defense: 5 });
  await expect(region(page, "Owned")).toContainText("Speed +12.0");
  await button(page, "Discard: Ranger Leggings").click();
  await complete(page, "Discard");
  await expect(page.getByText("No gear yet")).toBeVisible();
});

test("the shop is stocked, and an edit does not restock what was sold meanwhile", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, GOLD);
  const page = await signedIn("guildmaster");
  await follow(page, "Shop");

  await button(page, "Stock an item").click();
  await page.getByRole("radio", { name: "Gear" }).check();
  await fill(dialog(page), { Name: "Iron Circlet", Defense: 2, Stock: 3 });
  await button(page, "Stock item").click();
  await expect(field(page, "Gold")).toHaveAccessibleDescription("This is needed.");
  await complete(page, "Stock item", { Silver: 5 });
  await button(page, "Edit: Iron Circlet").click();
  const [item] = await guild.list("/shop/items");
  await guild.post(`/shop/items/${item.id}/buy`, {}, aria);
  await complete(page, "Save changes", { Silver: 6 });
  expect(await guild.list("/shop/items")).toMatchObject([{ ware: { slot: "head" }, price_coppers: 600, stock: 2 }]);

  await button(page, "Delete: Iron Circlet").click();
  await complete(page, "Delete");
  await expect(page.getByText("The shelves are empty")).toBeVisible();
});

test("the guild is renamed, and an API key is shown once and revoked", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await follow(page, "Settings");
  await expect(field(page, "Link for your players")).toHaveValue(guild.link);
  await button(page, "Edit guild").click();
  await complete(page, "Save changes", { "Guild name": "The Iron Lantern" });
  await expect(page.getByRole("banner")).toContainText("The Iron Lantern");

  await button(page, "Make a key").click();
  await fill(dialog(page), { Name: "Chat bot" });
  await button(page, "Make key").click();
  const headers = { Authorization: `Bearer ${await field(page, "API key").inputValue()}` };
  const tryKey = async () => (await fetch(`${guild.url}/api/v1/hunters`, { headers })).status;
  await complete(page, "Done");
  expect(await tryKey()).toBe(200);

  await button(page, "Revoke: Chat bot").click();
  await complete(page, "Revoke key");
  expect(await tryKey()).toBe(401);
});
