import { amount, dialog, field, fill, followLink, press, region, submitDialog, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

const summary = (page) => dialog(page).getByRole("status");

const lines = (page, name) => region(page, name).getByRole("listitem");

const bagOf = async (guild, { id }) => (await guild.list(`/hunters/${id}/items`)).map((stack) => stack.quantity);

/** Aria has 5 gold, 4 ropes and a helm, and the shop sells rope for 1 gold. */
async function setUp(guild) {
  await guild.changeRulebook({ gifts: true, heroes: false });
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const rope = await guild.post("/items", { name: "Rope", description: "Fifty feet." });
  const listing = await guild.post("/shop/items", { ware: { kind: "item", item_id: rope.id }, price_coppers: GOLD });
  await guild.post(`/hunters/${aria.id}/gear`, { slot: "head", name: "Iron helm", defense: 1 });
  const awards = [{ hunter_id: aria.id, amount_coppers: 5 * GOLD, loot: [{ item_id: rope.id, quantity: 4 }] }];
  await guild.post("/awards", { reason: "The siege", earned: true, awards });
  return { aria, bram, rope, listing };
}

test("an item that is bought goes into the bag", async ({ signedIn, guild }) => {
  await setUp(guild);
  const page = await signedIn("aria");
  await followLink(page, "Shop");
  await press(page, "Buy: Rope");
  await followLink(page, "Bag");
  await expect(lines(page, "Items")).toHaveText([/Rope.*× 5/]);
});

test("a gift is previewed, and its receiver is told @phone", async ({ signedIn, guild }) => {
  const { aria, listing } = await setUp(guild);
  await guild.post(`/shop/items/${listing.id}/buy`, {}, aria);
  const [page, other] = [await signedIn("aria"), await signedIn("bram")];
  await followLink(page, "Bag");
  await press(page, "Give");
  await press(page, "Choose: Bram");
  await fill(page, { Gold: 9 });
  await expect(summary(page)).toContainText("You are 5 gold short.");
  await fill(page, { Gold: 2 });
  await field(page, "Iron helm").check();
  await expect(summary(page)).toHaveText("You give Bram 2 gold and Iron helm. That leaves you 2 gold.");
  await submitDialog(page, "Give");
  await expect(toasts(other)).toContainText("Aria gave you 2 gold and Iron helm.");
});

test("a spending and a trade move goods, and enter the bag's history", async ({ signedIn, guild }) => {
  const { aria, bram, rope, listing } = await setUp(guild);
  await guild.post(`/shop/items/${listing.id}/buy`, {}, aria);
  await guild.post(`/hunters/${aria.id}/gifts`, { to_hunter_id: bram.id, amount_coppers: 2 * GOLD }, aria);
  const [page, other] = [await signedIn("aria"), await signedIn("bram")];
  await followLink(page, "Bag");
  await press(page, "Spend or use");
  await field(page, "Item 1").selectOption(String(rope.id));
  await submitDialog(page, "Spend", { "What for": "A climb" });
  await press(page, "Propose a trade");
  await press(page, "Choose: Bram");
  await field(region(page, "You give"), "Item 1").selectOption(String(rope.id));
  await fill(region(page, "You get"), { Gold: 1 });
  await expect(summary(page)).toContainText("If Bram accepts, you give 1 × Rope and get 1 gold.");
  await submitDialog(page, "Send offer");

  await followLink(other, "Members");
  await expect(lines(other, "Offers")).toHaveText([/Aria offers you 1 × Rope for 1 gold/]);
  await press(other, "Accept: Aria");
  await expect(dialog(other)).toContainText("You give 1 gold and get 1 × Rope. That leaves you 1 gold.");
  await submitDialog(other, "Trade");
  await expect(lines(page, "History")).toHaveText([/Trade.*−1Then 3/, /A climb/, /Purchase/, /The siege.*\+4/]);
  await expect(amount(page, "3 gold")).toBeVisible();
  expect([await guild.purse(bram), await bagOf(guild, bram)]).toEqual([GOLD, [1]]);
});
