import { button, dialog, expand, field, fill, followLink, press, submitDialog, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const stack = (item, quantity) => [{ item_id: item.id, quantity }];
const ware = (page, name) => page.getByRole("listitem").filter({ has: page.getByRole("heading", { name }) });

test("an officer stocks a chest for gems, and is told when a listing gives money for nothing", async ({
  signedIn,
  guild,
}) => {
  const gems = await guild.post("/items", { name: "Gems", currency: true });
  const ruby = await guild.post("/items", { name: "Ruby" });
  const page = await signedIn("guildmaster");
  await followLink(page, "Shop");

  await press(page, "Stock an item");
  await page.getByRole("radio", { name: "Bundle" }).check();
  await fill(dialog(page), { "Bundle’s name": "Old chest" });
  await page.getByRole("group", { name: "Gives money" }).getByLabel("Copper").fill("5");
  await page.getByRole("group", { name: "Price", exact: true }).getByLabel("Copper").fill("0");
  await press(page, "Stock item");
  await expect(field(page, "Limit for each hunter")).toHaveAccessibleDescription(/gives money for nothing/);

  await fill(dialog(page), { "Limit for each hunter": 2 });
  await press(page, "Add a roll");
  await field(page, "Item drawn").selectOption("Ruby");
  await page.getByRole("group", { name: "Price in items" }).getByLabel("Item 1").selectOption(String(gems.id));
  await submitDialog(page, "Stock item");
  await press(page, "Edit: Old chest");
  await expand(page, "Limit and dates");
  await expand(page, "For programs");
  await submitDialog(page, "Save changes", { Opens: "2099-01-01T18:00", "External id": " chest " });

  await expect(ware(page, "Old chest")).toContainText(/100%.*Limit: 2 a day.*Opens .*2099.*1 .?Gems/);
  expect(await guild.list("/shop/items?external_id=chest")).toMatchObject([
    { ware: { amount_coppers: 5, rolls: [{ item_id: ruby.id }] }, price_items: stack(gems, 1), limit: { count: 2 } },
  ]);
});

test("a hunter pays in gems up to a limit, and sells what they drew @phone", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const gems = await guild.post("/items", { name: "Gems", currency: true });
  const ruby = await guild.post("/items", { name: "Ruby" });
  await guild.post("/awards", { reason: "Welcome", awards: [{ hunter_id: aria.id, loot: stack(gems, 20) }] });
  await guild.post("/shop/items", {
    ware: { kind: "bundle", name: "Old chest", rolls: [{ weight: 1, item_id: ruby.id, quantity: 1 }] },
    price_items: stack(gems, 5),
    limit: { count: 3, per: "ever" },
  });
  await guild.post("/shop/items", {
    ware: { kind: "bundle", name: "Jeweller", amount_coppers: 40 },
    price_items: stack(ruby, 1),
  });
  const page = await signedIn("aria");
  await followLink(page, "Shop");
  await expect(ware(page, "Jeweller")).toContainText(/You are 1 × .?Ruby.? short/);

  await press(page, "Several…: Old chest");
  await fill(dialog(page), { "How many": 3 });
  await expect(dialog(page)).toContainText(/You pay 15 .?Gems/);
  await submitDialog(page, "Buy");

  await expect(toasts(page)).toContainText(/You got 3 × .?Ruby/);
  await expect(page.getByRole("banner")).toContainText(/Aria.*[^1]5 .?Gems/);
  await expect(button(page, "Buy: Old chest")).toHaveCount(0);
  await press(page, "Sell: Jeweller");
  await expect.poll(() => guild.purse(aria)).toBe(40);
});
