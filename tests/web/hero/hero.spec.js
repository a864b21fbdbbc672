import {
  blockEventStream,
  button,
  dialog,
  field,
  followLink,
  region,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the Guild Master gives a hero damage, experience, potions and gear", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const hero = `/hunters/${aria.id}/hero`;
  await guild.post(hero, { class: "archer" });
  const page = await signedIn("guildmaster");
  await page.goto(`${guild.link}#${hero}`);

  await button(page, "Give experience").click();
  await submitDialog(page, "Give experience", { Amount: 700 });
  await expect(page.getByRole("heading", { name: "Level 2 Archer" })).toBeVisible();
  await button(page, "Edit hero").click();
  await field(page, "Large potions").waitFor();
  await guild.post(`${hero}/potion`, { size: "small" });
  await submitDialog(page, "Save changes", { "Large potions": 4 });
  expect((await guild.get(hero)).inventory).toEqual({ small: 1, medium: 1, large: 4 });
  await button(page, "Deal damage").click();
  await submitDialog(page, "Deal damage", { Amount: 120 });
  await expect(toasts(page)).toContainText("fainted");
  await expect(page.getByText("No hero yet")).toBeVisible();

  await followLink(page, "Gear");
  await button(page, "Grant gear").click();
  await page.getByRole("radio", { name: "Leg" }).check();
  await submitDialog(page, "Grant gear", { Name: "Ranger Leggings", Defense: 5 });
  await expect(region(page, "Owned")).toContainText("Speed +12.0");
  await button(page, "Discard: Ranger Leggings").click();
  await submitDialog(page, "Discard");
  await expect(page.getByText("No gear yet")).toBeVisible();
});

test("a hero that was replaced, or a piece that was swapped, is left alone", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const path = `/hunters/${aria.id}`;
  await guild.post(`${path}/hero`, { class: "archer" });
  const wear = async (name) => {
    const piece = await guild.post(`${path}/gear`, { slot: "head", name, defense: 1 });
    await guild.call("PUT", `${path}/loadout/head`, { gear_id: piece.id });
  };
  await wear("Cap");
  const page = await signedIn("guildmaster");

  await visit(page, `${path.slice(1)}/hero`);
  await button(page, "Delete hero").click();
  await guild.post(`${path}/hero`, { class: "mage", overwrite: true });
  await button(dialog(page), "Delete").click();
  await expect(dialog(page)).toContainText("This hero has been replaced");
  expect((await guild.get(`${path}/hero`)).class).toBe("mage");

  await visit(page, `${path.slice(1)}/gear`);
  await blockEventStream(page);
  await wear("Helm");
  await button(page, "Take off: Cap").click();
  await expect(toasts(page)).toContainText("“Cap” is no longer worn");
  expect((await guild.get(`${path}/loadout`)).head.name).toBe("Helm");
});
