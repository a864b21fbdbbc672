import { amount, dialog, field, fill, followLink, press, region, submitDialog, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

const summary = (page) => dialog(page).getByRole("status");

const lines = (page, name) => region(page, name).getByRole("listitem");

const bagOf = async (guild, { id }) => (await guild.list(`/hunters/${id}/items`)).map((stack) => stack.quantity);

async function changeRulebook(guild, changes) {
  await guild.call("PUT", "/guild/rulebook", { ...(await guild.get("/guild/rulebook")), ...changes });
}

test("hunters buy, give, spend and trade, and find their place", async ({ signedIn, guild }) => {
  await changeRulebook(guild, { gifts: true, heroes: false });
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const rope = await guild.post("/items", { name: "Rope", description: "Fifty feet." });
  await guild.post("/shop/items", { ware: { kind: "item", item_id: rope.id }, price_coppers: GOLD });
  await guild.post(`/hunters/${aria.id}/gear`, { slot: "head", name: "Iron helm", defense: 1 });
  const awards = [{ hunter_id: aria.id, amount_coppers: 5 * GOLD, loot: [{ item_id: rope.id, quantity: 4 }] }];
  await guild.post("/awards", { reason: "The siege", earned: true, awards });
  const [page, other] = [await signedIn("aria"), await signedIn("bram")];

  await followLink(page, "Shop");
  await press(page, "Buy: Rope");
  await followLink(page, "Bag");
  await expect(lines(page, "Items")).toHaveText([/Rope.*× 5/]);
  await press(page, "Give");
  await press(page, "Choose: Bram");
  await fill(page, { Gold: 9 });
  await expect(summary(page)).toContainText("You are 5 gold short.");
  await fill(page, { Gold: 2 });
  await field(page, "Iron helm").check();
  await expect(summary(page)).toHaveText("You give Bram 2 gold and Iron helm. That leaves you 2 gold.");
  await submitDialog(page, "Give");
  await expect(toasts(other)).toContainText("Aria gave you 2 gold and Iron helm.");

  await press(page, "Spend or use");
  await field(page, "Item 1").selectOption(String(rope.id));
  await submitDialog(page, "Spend", { "What for": "A climb" });
  await press(page, "Propose a trade");
  await press(page, "Choose: Bram");
  await field(region(page, "You give"), "Item 1").selectOption(String(rope.id));
  await fill(region(page, "You get"), { Gold: 1 });
  await expect(summary(page)).toContainText("If Bram accepts, you give 1 × Rope and get 1 gold.");
  await submitDialog(page, "Send offer");

  await other.getByRole("link", { name: /^Members/ }).click();
  await expect(lines(other, "Offers")).toHaveText([/Aria offers you 1 × Rope for 1 gold/]);
  await press(other, "Accept: Aria");
  await expect(dialog(other)).toContainText("You give 1 gold and get 1 × Rope. That leaves you 1 gold.");
  await submitDialog(other, "Trade");
  await expect(lines(page, "History")).toHaveText([/Trade.*−1Then 3/, /A climb/, /Purchase/, /The siege.*\+4/]);
  await expect(amount(page, "3 gold")).toBeVisible();
  expect([await guild.purse(bram), await bagOf(guild, bram)]).toEqual([GOLD, [1]]);

  await followLink(page, "Leaders");
  await field(page, "Period").selectOption("This week");
  await field(page, "Show").selectOption("Around me");
  await expect(page.locator("main .row")).toHaveText([/^1.*Aria You/]);
  await field(page, "Period").selectOption("Last week");
  await expect(page.getByText("You are not on this list")).toBeVisible();
});
