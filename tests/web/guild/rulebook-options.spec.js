import { button, dialog, field, fill, followLink, press, region } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the rulebook form offers only what can be saved @phone", async ({ signedIn, guild }) => {
  await guild.adopt("community");
  const page = await signedIn("guildmaster");
  await followLink(page, "Rulebook");
  await press(page, "Edit rulebook");
  const form = dialog(page);

  await expect(field(form, "Custom")).toBeDisabled();
  for (const type of ["Gathering", "Escort", "Subjugation"]) await field(form, type).check();
  await field(form, "Custom").uncheck();

  await region(form, "Coins").locator("summary").last().click();
  await expect(field(form, "Plural").last()).toBeVisible();
  await expect(field(form, "Worth").last()).toBeHidden();
  await expect(field(form, "Write amounts in this coin").last()).toBeHidden();

  await expect(field(form, "Players form their own parties")).toBeChecked();
  await fill(form, { "Fewest members": 3, "Highest level": 5000 });
  await expect(field(form, "Players form their own parties")).toBeHidden();
  await expect(region(form, "Growth")).toContainText("only up to");
  await expect(field(form, "Hunters grow by questing")).toBeHidden();

  await region(form, "Hosts").getByRole("spinbutton").last().fill("15");

  await press(form, "Review changes");
  await button(page, "Save rulebook").click();
  await expect(dialog(page)).toHaveCount(0);
  expect(await guild.get("/guild/rulebook")).toMatchObject({
    quest_types: ["gathering", "escort", "subjugation"],
    renown_for_power: null,
    host_reward: { renown: 15 },
    party: { min_members: 3, formed_by_players: false },
  });
});
