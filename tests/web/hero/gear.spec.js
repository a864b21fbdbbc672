import { blockEventStream, button, followLink, region, submitDialog, toasts, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

test("a hunter buys boots, wears them and takes them off", async ({ signedIn, guild }) => {
  await guild.give(await guild.hunter("Aria", 85), GOLD);
  await guild.post("/shop/items", {
    ware: { kind: "gear", slot: "foot", name: "Marsh Boots", defense: 3 },
    price_coppers: GOLD,
    stock: 1,
  });
  const page = await signedIn("aria");
  await followLink(page, "Shop");
  await button(page, "Buy: Marsh Boots").click();
  await expect(page.getByText("Sold out")).toBeVisible();
  await followLink(page, "Gear");
  await button(page, "Wear: Marsh Boots").click();
  const slot = page.getByRole("group", { name: "Foot slot" });
  await expect(slot).toContainText("Speed +7.2");
  await button(page, "Take off: Marsh Boots").click();
  await expect(slot).toContainText("Empty");
});

test("the Guild Master grants gear and discards it", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const page = await signedIn("guildmaster");
  await visit(page, `hunters/${aria.id}`);
  await followLink(page, "Gear");
  await button(page, "Grant gear").click();
  await page.getByRole("radio", { name: "Leg" }).check();
  await submitDialog(page, "Grant gear", { Name: "Ranger Leggings", Defense: 5 });
  await expect(region(page, "Owned")).toContainText("Speed +12.0");
  await button(page, "Discard: Ranger Leggings").click();
  await submitDialog(page, "Discard");
  await expect(page.getByText("No gear yet")).toBeVisible();
});

test("a piece that was swapped meanwhile is not taken off", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const path = `/hunters/${aria.id}`;
  const wear = async (name) => {
    const piece = await guild.post(`${path}/gear`, { slot: "head", name, defense: 1 });
    await guild.call("PUT", `${path}/loadout/head`, { gear_id: piece.id });
  };
  await wear("Cap");
  const page = await signedIn("guildmaster");
  await visit(page, `${path.slice(1)}/gear`);
  await blockEventStream(page);
  await wear("Helm");
  await button(page, "Take off: Cap").click();
  await expect(toasts(page)).toContainText("“Cap” is no longer worn");
  expect((await guild.get(`${path}/loadout`)).head.name).toBe("Helm");
});
