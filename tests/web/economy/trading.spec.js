import {
  button,
  dialog,
  field,
  fill,
  openAndSignIn,
  press,
  region,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("a trade tells namesakes apart, and asks for gear that is shown @phone", async ({ signedIn, guild }) => {
  await guild.changeRulebook({ gifts: true });
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const namesake = await guild.hunter("Bram", 60, { username: "other", password: undefined });
  await guild.give(aria, 100);
  for (const name of ["Iron helm", "Secret hood"])
    await guild.post(`/hunters/${bram.id}/gear`, { slot: "head", name, defense: 1 });
  const [page, owner] = [await signedIn("aria"), await signedIn("bram")];
  await visit(owner, "gear");
  await press(owner, "Show for trade: Iron helm");
  await expect(button(owner, "Hide: Iron helm")).toBeVisible();

  await visit(page, "bag");
  await press(page, "Propose a trade");
  const choose = ({ id }) =>
    press(dialog(page).locator(".row", { hasText: new RegExp(`member ${id}(?!\\d)`) }), "Choose: Bram");
  await expect(button(page, "Choose: Bram")).toHaveCount(2);
  await choose(namesake);
  await expect(dialog(page)).toContainText("Bram shows no gear");
  await press(page, "Remove: Bram");
  await choose(bram);
  await field(region(page, "You get"), "Iron helm").check();
  await expect(dialog(page)).not.toContainText("Secret hood");
  await fill(region(page, "You give"), { Copper: 30 });
  await submitDialog(page, "Send offer");

  await visit(owner, "members");
  await press(owner, "Accept: Aria");
  await expect(dialog(owner)).toContainText(`The offer is from Aria, member ${aria.id}.`);
  await submitDialog(owner, "Trade");
  await expect(toasts(owner)).toContainText("You got 30 copper");
  expect(await guild.list(`/hunters/${aria.id}/gear`)).toMatchObject([{ name: "Iron helm", shown: false }]);
  await expect(button(owner, "Accept: Aria")).toBeHidden();

  await guild.post(
    "/offers",
    { kind: "trade", to_hunter_id: bram.id, give: { amount_coppers: 1 }, want: { amount_coppers: 2 } },
    aria,
  );
  await button(owner, "Accept: Aria").waitFor();
  await press(owner, "Accept: Aria");
  await dialog(owner).waitFor();
  const [second] = (await guild.call("GET", "/offers", undefined, bram)).items;
  await guild.call("DELETE", `/offers/${second.id}`, undefined, aria);
  await press(dialog(owner), "Trade");
  await expect(dialog(owner).getByRole("alert")).toHaveText("That offer is no longer open.");
});

test("an officer finds a hunter by username, and cannot take a negative amount @phone", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  await guild.hunter("Bram", 1, { password: undefined });
  const owl = await guild.hunter("Bram", 1, { username: "nightowl", password: undefined });
  const page = await signedIn("guildmaster");
  await visit(page, "hunters");
  await expect(page.locator(".row-detail")).toHaveText(["bram · level 1 · Tier 1", "nightowl · level 1 · Tier 1"]);
  await visit(page, "rewards");
  await press(page, "Award hunters");
  await fill(page, { "Find a hunter": "owl" });
  await expect(dialog(page).locator(".row")).toHaveText([/nightowl/]);
  await press(page, "Choose: Bram");
  await dialog(page).getByText("Take from each").click();
  await fill(page, { XP: -50, Reason: "A mistake" });
  await expect(dialog(page).getByRole("status")).toBeHidden();
  await press(page, "Write in ledger");
  await expect(field(page, "XP")).toHaveAccessibleDescription("Must be 0 or more.");
  expect((await guild.get(`/hunters/${owl.id}`)).renown).toBe(0);
});

test("the shop describes an item, and its stock follows others' purchases @phone", async ({ newBrowser, guild }) => {
  const [, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60, { password: undefined })];
  const rope = await guild.post("/items", { name: "Rope", description: "Fifty feet of hemp." });
  const ware = { kind: "item", item_id: rope.id };
  const listing = await guild.post("/shop/items", { ware, price_coppers: 0, stock: 2 });
  const page = await newBrowser();
  await page.clock.install();
  await openAndSignIn(page, guild, "aria");
  await visit(page, "shop");
  await expect(page.locator(".ware")).toContainText(/2 left.*Fifty feet of hemp\./);
  await guild.post(`/shop/items/${listing.id}/buy`, {}, bram);
  await page.clock.fastForward(10_000);
  await expect(page.locator(".ware")).toContainText("1 left");
});
