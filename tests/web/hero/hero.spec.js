import { button, dialog, field, followLink, submitDialog, toasts, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

async function openArcher(signedIn, guild) {
  const hero = `/hunters/${(await guild.hunter("Aria", 85)).id}/hero`;
  await guild.post(hero, { class: "archer" });
  const page = await signedIn("guildmaster");
  await page.goto(`${guild.link}#${hero}`);
  return { page, hero };
}

test("a hunter creates a hero", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("aria");
  await followLink(page, "Hero");
  await button(page, "Create a hero").click();
  await page.getByRole("radio", { name: /Mage/ }).check();
  await submitDialog(page, "Create hero");
  await expect(page.getByRole("heading", { name: "Level 1 Mage" })).toBeVisible();
});

test("a hero heals by potion and by magic", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.post(`/hunters/${aria.id}/hero`, { class: "mage" });
  await guild.completeQuest(await guild.quest("Cellar rats", "C"), aria);
  await guild.completeQuest(await guild.quest("Bridge troll", "B"), aria);
  const page = await signedIn("aria");
  await guild.post(`/hunters/${aria.id}/hero/damage`, { amount: 75 });
  await followLink(page, "Hero");
  const health = page.getByRole("meter", { name: "Health" });
  await expect(page.getByRole("meter", { name: "Experience" })).toHaveAttribute("aria-valuenow", "350");
  await button(page, "Drink: medium potion").click();
  await expect(health).toHaveAttribute("aria-valuenow", "75");
  await expect(button(page, "Drink: medium potion")).toBeDisabled();
  await button(page, "Magic heal").click();
  await expect(health).toHaveAttribute("aria-valuenow", "85");
});

test("experience from the Guild Master raises a hero's level", async ({ signedIn, guild }) => {
  const { page } = await openArcher(signedIn, guild);
  await button(page, "Give experience").click();
  await submitDialog(page, "Give experience", { Amount: 700 });
  await expect(page.getByRole("heading", { name: "Level 2 Archer" })).toBeVisible();
});

test("an edit of a hero does not restore a potion that was drunk meanwhile", async ({ signedIn, guild }) => {
  const { page, hero } = await openArcher(signedIn, guild);
  await button(page, "Edit hero").click();
  await field(page, "Large potions").waitFor();
  await guild.post(`${hero}/potion`, { size: "small" });
  await submitDialog(page, "Save changes", { "Large potions": 4 });
  expect((await guild.get(hero)).inventory).toEqual({ small: 1, medium: 1, large: 4 });
});

test("a hero with no health left faints", async ({ signedIn, guild }) => {
  const { page } = await openArcher(signedIn, guild);
  await button(page, "Deal damage").click();
  await submitDialog(page, "Deal damage", { Amount: 120 });
  await expect(toasts(page)).toContainText("fainted");
  await expect(page.getByText("No hero yet")).toBeVisible();
});

test("a hero that was replaced meanwhile is not deleted", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const path = `/hunters/${aria.id}`;
  await guild.post(`${path}/hero`, { class: "archer" });
  const page = await signedIn("guildmaster");

  await visit(page, `${path.slice(1)}/hero`);
  await button(page, "Delete hero").click();
  await guild.post(`${path}/hero`, { class: "mage", overwrite: true });
  await button(dialog(page), "Delete").click();
  await expect(dialog(page)).toContainText("This hero has been replaced");
  expect((await guild.get(`${path}/hero`)).class).toBe("mage");
});
