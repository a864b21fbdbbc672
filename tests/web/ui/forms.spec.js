import { button, dialog, field, fill, followLink, isUncovered, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const rankPreview = (page) => dialog(page).getByRole("status");

test("the server's errors appear beside their fields", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("guildmaster");
  await followLink(page, "Hunters");
  await button(page, "Enrol a hunter").click();

  await button(page, "Enrol hunter").click();
  await expect(field(page, "Name")).toHaveAccessibleDescription("This is needed.");
  await fill(dialog(page), { Name: "Another Aria", Username: "ARIA", Power: 101, Password: "short" });
  await button(page, "Enrol hunter").click();
  await expect(field(page, "Power")).toHaveAccessibleDescription(/100/);
  await expect(field(page, "Power")).toBeFocused();
  await expect(field(page, "Password")).toHaveAccessibleDescription(/12/);
  await fill(dialog(page), { Power: 50, Password: "" });
  await button(page, "Enrol hunter").click();
  await expect(page.locator("[aria-invalid]")).toHaveAccessibleName("Username");
  await button(page, "Cancel").click();

  await followLink(page, "Quests");
  await button(page, "Post a quest").click();
  await page.getByRole("radio", { name: "Subjugation" }).check();
  await fill(dialog(page), { Title: "Mice", Monster: "Mouse", "Monster power": 29 });
  await expect(rankPreview(page)).toContainText("at least 30 power");
  await button(page, "Post quest").click();
  await expect(field(page, "Monster power")).toHaveAccessibleDescription(/30/);
});

const WAYS_TO_LEAVE = {
  Escape: (page) => page.keyboard.press("Escape"),
  Back: (page) => page.evaluate(() => history.back()),
  Close: (page) => button(page, "Close").click(),
};

for (const [way, leave] of Object.entries(WAYS_TO_LEAVE)) {
  test(`${way} asks before it discards a filled form, and not for an empty one @phone`, async ({ signedIn }) => {
    const page = await signedIn("guildmaster");
    await followLink(page, "Quests");
    await button(page, "Post a quest").click();
    await fill(dialog(page), { Title: "A long tale" });

    await leave(page);
    await button(page, "Keep editing").click();
    await expect(field(page, "Title")).toHaveValue("A long tale");
    await expect(page).toHaveURL(/#\/quests$/);
    for (let times = 0; times < 3; times++) {
      await leave(page);
      await expect(button(page, "Discard changes")).toBeVisible();
      await expect(page).toHaveURL(/#\/quests$/);
    }
    await submitDialog(page, "Discard changes");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(way === "Back" ? /desk/ : "Quests");

    await followLink(page, "Hunters");
    await button(page, "Enrol a hunter").click();
    await leave(page);
    await expect(dialog(page)).toHaveCount(0);
  });
}

const group = (page, name) => dialog(page).getByRole("group", { name, exact: true });

test("errors count in the form's units, and are not hidden by its buttons @phone", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  const errorOf = (name) => group(page, name).locator(".field-error");
  await button(page, "Post a quest").click();
  await page.getByRole("radio", { name: "Escort" }).check();
  await fill(group(page, "Price of the goods"), { Gold: 20 });

  await fill(dialog(page), { Title: "Silk road", Goods: "Silk", Days: 400 });
  await field(page, "Days").evaluate((input) => input.scrollIntoView({ block: "end" }));
  await button(page, "Post quest").click();
  await expect(errorOf("Time limit")).toHaveText("Must be from 1 second to 365 days");
  expect(await isUncovered(errorOf("Time limit"))).toBe(true);

  await fill(dialog(page), { Days: 1 });
  await fill(group(page, "Reward"), { Silver: 1, Copper: 5 });
  await button(page, "Post quest").click();
  await expect(errorOf("Reward")).toHaveText(
    /^Must be at least \d+ (gold|silver) for a rank B quest, not 1 silver 5 copper$/,
  );
  expect(await isUncovered(errorOf("Reward"))).toBe(true);

  await fill(group(page, "Price of the goods"), { Gold: 0, Copper: 1 });
  await button(page, "Post quest").click();
  await expect(errorOf("Price of the goods")).toHaveText(/^Must be at least \d+ (gold|silver) to have a rank$/);
  expect(await isUncovered(errorOf("Price of the goods"))).toBe(true);
});
