import { dialog, expand, field, fill, loseReplies, press, submitDialog, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const section = (page, title) => dialog(page).locator("summary > strong").getByText(title, { exact: true });

test("the quest form offers only what can be posted, and no run as a prerequisite @phone", async ({
  signedIn,
  guild,
}) => {
  const aria = await guild.hunter("Aria", 85);
  const rope = await guild.post("/items", { name: "Rope" });
  await guild.quest("The one ring", "C");
  const drill = await guild.quest("Drill", "C", { repeat: "always", needs_review: true });
  for (let runs = 0; runs < 4; runs++) await guild.post(`/quests/${(await guild.take(drill, aria)).id}/settle`);
  const page = await signedIn("guildmaster");
  await visit(page, "quests");
  await press(page, "Post a quest");
  await dialog(page).getByText("Subjugation").click();
  await fill(dialog(page), { Title: "Patrol", Monster: "Wolf", "Monster power": 40 });

  const required = await expand(page, "Prerequisites");
  await expect(required.locator(".row-title")).toHaveText(["Drill", "The one ring"]);
  await press(page, "Choose: Drill");
  await expect(required.locator(".callout")).toHaveCount(0);
  await press(page, "Choose: The one ring");
  await expect(required.locator(".callout")).toContainText("“The one ring” can be completed only once");

  await expand(page, "Session");
  await expect(field(page, "Starts")).toBeHidden();
  await fill(page, { Seats: 4, "Highest power": 90 });
  await expect(section(page, "Repeats")).toBeHidden();
  await fill(page, { Seats: "" });
  await expand(page, "Repeats");
  await field(page, "Each hunter may take it").selectOption("Any number of times");
  await expect(section(page, "Session")).toBeHidden();
  await expect(dialog(page).getByText("Each result is reviewed before paying")).toBeVisible();

  await expand(page, "Loot");
  await field(page, "Item 1").selectOption("Rope");
  await expect(field(page, "Item 2").getByRole("option", { name: "Rope" })).toBeDisabled();
  await field(page, "Item 2").selectOption("A new item…");
  await fill(page, { "Name of new item 2": "rope" });
  await field(page, "Item 3").selectOption("A new item…");
  await fill(page, { "Name of new item 3": "Lamp", Days: 400 });
  await press(page, "Post quest");
  await expect(dialog(page)).toContainText("Must be from 1 second to 365 days");
  expect(await guild.list("/items")).toHaveLength(1);

  await submitDialog(page, "Post quest", { Days: 1 });
  expect((await guild.list("/quests?q=Patrol"))[0]).toMatchObject({
    repeat: "always",
    needs_review: true,
    max_power_each: null,
    loot: [{ item_id: rope.id, quantity: 2 }, { name: "Lamp" }],
  });
});

test("giving up after a lost reply leaves a new item only if the quest was posted", async ({ signedIn, guild }) => {
  const page = await signedIn("guildmaster");
  await visit(page, "quests");
  async function giveUp(name, status) {
    await press(page, "Post a quest");
    await fill(dialog(page), { Title: name, Herb: "Sage" });
    await expand(page, "Loot");
    await field(page, "Item 1").selectOption("A new item…");
    await fill(page, { "Name of new item 1": name });
    await press(page, "Post quest");
    await expect(dialog(page)).toContainText("It may have gone through");
    const deletion = page.waitForResponse((response) => response.request().method() === "DELETE");
    await press(page, "Cancel");
    expect((await deletion).status()).toBe(status);
  }

  await page.route("**/api/v1/quests", (route) => route.abort(), { times: 1 });
  await giveUp("Lamp", 204);
  await loseReplies(page, "**/api/v1/quests");
  await giveUp("Rope", 409);

  expect(await guild.list("/items")).toMatchObject([{ name: "Rope" }]);
});
