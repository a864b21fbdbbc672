import {
  button,
  dialog,
  expand,
  fill,
  followLink,
  press,
  questCard,
  submitDialog,
  toasts,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

async function startPosting(page, title) {
  await press(page, "Post a quest");
  await dialog(page).getByText("Subjugation").click();
  await fill(dialog(page), { Title: title, Monster: "Wolf", "Monster power": 40 });
}

async function takeAndSubmit(page, title) {
  await press(page, `Take solo: ${title}`);
  await expect(toasts(page)).toContainText(`took “${title}”`);
  await followLink(page, "My quests");
  await press(page, `Submit: ${title}`);
  await submitDialog(page, "Submit result");
  await followLink(page, "Board");
}

test("a quest names its prerequisite, and can be taken once that is completed", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  await guild.quest("The first bell", "C");
  const master = await signedIn("guildmaster");
  await startPosting(master, "The second bell");
  await expand(master, "Prerequisites");
  await press(master, "Choose: The first bell");
  await submitDialog(master, "Post quest");

  await followLink(master, "Quests");
  await press(master, "Edit: The first bell");
  const prerequisites = await expand(master, "Prerequisites");
  await expect(button(master, "Choose: The first bell")).toBeDisabled();
  await press(master, "Choose: The second bell");
  await press(master, "Save changes");
  await expect(prerequisites.locator(".field-error:not(:empty)")).toContainText(/circle/i);

  const page = await signedIn("aria");
  await followLink(page, "Board");
  await expect(questCard(page, "The second bell").locator(".ineligible")).toContainText("The first bell");
  await expect(button(page, "Take solo: The second bell")).toBeHidden();
  await takeAndSubmit(page, "The first bell");
  await press(page, "Take solo: The second bell");
  await expect(toasts(page)).toContainText("Aria took “The second bell”.");
});
