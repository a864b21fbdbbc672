import { button, dialog, field, questCard } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { PASSWORD } from "../support/server.js";

async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("a quest is taken and submitted by keyboard alone", async ({ newBrowser, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.quest("Cellar rats", "C");
  const page = await newBrowser();
  await page.goto(guild.link);

  await tabTo(page, field(page, "Username"));
  await page.keyboard.type("aria");
  await page.keyboard.press("Tab");
  await page.keyboard.type(`${PASSWORD}\n`);
  await tabTo(page, button(page, "Take: Cellar rats"));
  await page.keyboard.press("Enter");
  await expect(questCard(page, "Cellar rats")).toBeHidden();
  await tabTo(page, page.getByRole("link", { name: "My quests" }));
  await page.keyboard.press("Enter");

  const submit = button(page, "Submit: Cellar rats");
  await tabTo(page, submit);
  await page.keyboard.press("Space");
  await expect(field(dialog(page), "Result")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(submit).toBeFocused();
  await page.keyboard.press("Enter");
  await page.keyboard.type("All gone.");
  await tabTo(page, button(page, "Submit result"));
  await page.keyboard.press("Enter");

  await expect.poll(() => guild.purse(aria)).toBe(50);
});
