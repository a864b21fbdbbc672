import {
  amount,
  blockEventStream,
  button,
  dialog,
  field,
  fill,
  followLink,
  press,
  settled,
  submitDialog,
  toasts,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

test("the shop is stocked, and an edit does not restock what was sold meanwhile", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.give(aria, GOLD);
  const page = await signedIn("guildmaster");
  await followLink(page, "Shop");

  await button(page, "Stock an item").click();
  await page.getByRole("radio", { name: "Gear" }).check();
  await fill(dialog(page), { Name: "Iron Circlet", Defense: 2, Stock: 3 });
  await button(page, "Stock item").click();
  await expect(field(page, "Gold")).toHaveAccessibleDescription("This is needed.");
  await submitDialog(page, "Stock item", { Silver: 5 });
  await button(page, "Edit: Iron Circlet").click();
  const [item] = await guild.list("/shop/items");
  await guild.post(`/shop/items/${item.id}/buy`, {}, aria);
  await submitDialog(page, "Save changes", { Silver: 6 });
  expect(await guild.list("/shop/items")).toMatchObject([{ ware: { slot: "head" }, price_coppers: 600, stock: 2 }]);

  await button(page, "Delete: Iron Circlet").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("The shelves are empty")).toBeVisible();
});

const nextLoad = (page, part) => page.waitForResponse((response) => response.url().includes(part));

for (const moment of ["before the click", "while the request is in flight"]) {
  test(`a price that rises ${moment} is not paid`, async ({ signedIn, guild }) => {
    const aria = await guild.hunter("Aria", 85);
    await guild.give(aria, 1000);
    const item = await guild.stock("Cap", 10);
    const raise = () => guild.call("PATCH", `/shop/items/${item.id}`, { price_coppers: 900 });
    const page = await signedIn("aria");
    await followLink(page, "Shop");
    await blockEventStream(page);

    if (moment === "before the click") await raise();
    else await page.route("**/buy", (route) => raise().then(() => route.continue()), { times: 1 });
    await Promise.all([nextLoad(page, "/shop/items?"), button(page, "Buy: Cap").click()]);

    await expect(toasts(page)).toContainText("9 silver");
    await expect(amount(page, "9 silver")).toBeVisible();
    expect(await guild.purse(aria)).toBe(1000);
  });
}

test("the first item is created and put on sale, which adds the Shop and Rewards tabs", async ({ signedIn, guild }) => {
  await guild.changeRulebook({ heroes: false, gear: false });
  const page = await signedIn("guildmaster");
  await expect(page.getByRole("link", { name: /^(Shop|Rewards)$/ })).toHaveCount(0);
  await followLink(page, "Hunters");
  await followLink(page, "Awards and items");
  await press(page, "Add an item");
  await submitDialog(page, "Add item", { Name: "Rope", Description: "Fifty feet." });
  await expect(page.getByRole("link", { name: /^(Shop|Rewards)$/ })).toHaveCount(2);
  await fill(page, { "Search by name": "Ro" });
  await press(page, "Sell: Rope");
  await submitDialog(page, "Stock item", { Silver: 5 });
  expect((await guild.list("/shop/items"))[0]).toMatchObject({ ware: { name: "Rope" }, price_coppers: 500 });
  // The first listing adds no screen for the Guild Master, so this one is not redrawn.
  await expect(toasts(page)).toContainText("Rope is on the shelf.");
  await settled(page);
  await expect(field(page, "Search by name")).toHaveValue("Ro");
});
