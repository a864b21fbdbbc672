import { button, dialog, field, mainTabs, questCard } from "../support/actions.js";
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

async function activate(page, target) {
  await tabTo(page, target);
  await page.keyboard.press("Enter");
}

async function signInByKeyboard(page, guild, username) {
  await page.goto(guild.link);
  await tabTo(page, field(page, "Username"));
  await page.keyboard.type(username);
  await page.keyboard.press("Tab");
  await page.keyboard.type(`${PASSWORD}\n`);
}

test("a quest is taken and submitted by keyboard alone", async ({ newBrowser, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.quest("Cellar rats", "C");
  const page = await newBrowser();
  await signInByKeyboard(page, guild, "aria");

  await tabTo(page, button(page, "Take: Cellar rats"));
  await page.keyboard.press("Enter");
  await expect(questCard(page, "Cellar rats")).toBeHidden();
  await activate(page, mainTabs(page).getByRole("link", { name: "Quests" }));
  await activate(page, page.getByRole("link", { name: "My quests" }));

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

test("an officer approves a result and posts a quest by keyboard alone", async ({ newBrowser, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.hunter("Olga", 50, { permissions: ["quests", "review"] });
  await guild.submittedQuest("Cellar rats", aria);
  const page = await newBrowser();
  await signInByKeyboard(page, guild, "olga");

  await activate(page, page.getByRole("link", { name: "All results" }));
  await activate(page, button(page, "Approve: Cellar rats"));
  await expect.poll(() => guild.purse(aria)).toBe(50);

  await activate(page, button(page, "Post a quest"));
  await expect(field(dialog(page), "Title")).toBeFocused();
  await page.keyboard.type("Barn owls");
  await tabTo(page, dialog(page).getByRole("radio", { name: "Gathering" }));
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await tabTo(page, field(dialog(page), "Monster"));
  await page.keyboard.type("Owl");
  await tabTo(page, field(dialog(page), "Monster power"));
  await page.keyboard.type("40");
  await activate(page, button(page, "Post quest"));
  await expect.poll(() => guild.list("/quests")).toMatchObject([{ title: "Barn owls", rank: "C" }]);
});
