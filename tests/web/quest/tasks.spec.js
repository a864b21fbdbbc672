import {
  button,
  dialog,
  expand,
  field,
  fill,
  followLink,
  press,
  questCard,
  region,
  submitDialog,
  toasts,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

async function startPosting(page, title) {
  await press(page, "Post a quest");
  await dialog(page).getByText("Subjugation").click();
  await fill(dialog(page), { Title: title, Monster: "Wolf", "Monster power": 40 });
}

test("a task shows its progress, and Submit is enabled when all are done", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const master = await signedIn("guildmaster");
  await startPosting(master, "The cull");
  const tasks = await expand(master, "Tasks");
  await fill(master, { "Task 1": "Wolves slain", "Count 1": 0, "Key 1": "wolf", "Task 2": "<b>Den</b> found" });
  await press(master, "Post quest");
  await expect(tasks.locator(".field-error:not(:empty)")).toHaveText(["Must be 1 or more."]);
  await submitDialog(master, "Post quest", { "Count 1": 10 });
  const [quest] = await guild.list("/quests");
  expect(quest.tasks.map(({ key, count }) => [key, count])).toEqual([
    ["wolf", 10],
    ["<b>Den</b> found", 1],
  ]);

  await guild.take(quest, aria);
  const page = await signedIn("aria");
  await page.clock.install();
  await page.reload();
  await followLink(page, "My quests");
  await expect(questCard(page, "The cull")).toContainText("Wolves slain 0 of 10");
  await expect(button(page, "Submit: The cull")).toBeDisabled();
  await expect(button(page, "Report progress: The cull")).toBeHidden();

  await press(master, "Report progress: The cull");
  await submitDialog(master, "Report", { "How many more": 4 });
  // Progress emits no event, so the page polls for it.
  await page.clock.fastForward(10_000);
  await expect(questCard(page, "The cull")).toContainText("Wolves slain 4 of 10");
  await guild.post("/progress", { hunter_ids: [aria.id], key: "wolf", amount: 99 });
  await press(master, "Report progress: The cull");
  await field(master, "Task").selectOption("<b>Den</b> found (0 of 1)");
  await submitDialog(master, "Report");
  await expect(toasts(page)).toContainText("Every task of “The cull” is done.");
  await expect(region(master, "Recent events")).toContainText("Aria finished every task of The cull.");
  await expect(button(page, "Submit: The cull")).toBeEnabled();
  await press(page, "Submit: The cull");
  await submitDialog(page, "Submit result");
  expect(await guild.purse(aria)).toBe(50);
});
