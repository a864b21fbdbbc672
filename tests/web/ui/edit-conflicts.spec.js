import { button, dialog, field, fill, followLink, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const EDITS = {
  "a hunter who is paid": async (guild, aria) => ({
    screen: "Hunters",
    opener: "Edit: Aria",
    typed: { Age: 27 },
    meanwhile: () => guild.give(aria, 5),
    path: `/hunters/${aria.id}`,
    expected: { age: 27, money_coppers: 5 },
  }),
  async "a quest that is taken"(guild, aria) {
    const quest = await guild.quest("Rats", "C");
    return {
      screen: "Quests",
      opener: "Edit: Rats",
      typed: { Description: "Mine" },
      meanwhile: () => guild.take(quest, aria),
      path: `/quests/${quest.id}`,
      expected: { description: "Mine", state: "taken" },
    };
  },
  async "an item whose price rises"(guild) {
    const path = `/shop/items/${(await guild.stock("Cap", 10)).id}`;
    return {
      screen: "Shop",
      opener: "Edit: Cap",
      typed: { Stock: 7 },
      meanwhile: () => guild.call("PATCH", path, { price_coppers: 900 }),
      path,
      expected: { stock: 7, price_coppers: 900 },
    };
  },
  "a guild whose master is renamed": async (guild) => ({
    screen: "Settings",
    opener: "Edit guild",
    typed: { Age: 61 },
    meanwhile: () => guild.call("PATCH", "/guild", { master: { name: "Odo" } }),
    path: "/guild",
    expected: { master: { name: "Odo", age: 61 } },
  }),
};

for (const [subject, setUp] of Object.entries(EDITS)) {
  test(`an edit of ${subject} meanwhile is saved, and undoes nothing`, async ({ signedIn, guild }) => {
    const { screen, opener, typed, meanwhile, path, expected } = await setUp(guild, await guild.hunter("Aria", 85));
    const page = await signedIn("guildmaster");
    await followLink(page, screen);

    await button(page, opener).click();
    await fill(dialog(page), typed);
    await meanwhile();
    await submitDialog(page, "Save changes");
    expect(await guild.get(path)).toMatchObject(expected);
  });
}

test("an edit of a field that has changed says so in the form's units, and can be saved anyway", async ({
  signedIn,
  guild,
}) => {
  const path = `/shop/items/${(await guild.stock("Cap", 10)).id}`;
  const page = await signedIn("guildmaster");
  await followLink(page, "Shop");

  await button(page, "Edit: Cap").click();
  await fill(dialog(page), { Copper: 20 });
  await guild.call("PATCH", path, { price_coppers: 900 });
  await button(page, "Save changes").click();
  await expect(dialog(page)).toContainText("price is now 9 silver");
  expect((await guild.get(path)).price_coppers).toBe(900);

  await submitDialog(page, "Save changes");
  expect((await guild.get(path)).price_coppers).toBe(20);
});

test("an edit of a field that someone else has changed is refused, and keeps what was typed", async ({
  signedIn,
  guild,
}) => {
  const path = `/quests/${(await guild.quest("Troll", "B")).id}`;
  const page = await signedIn("guildmaster");
  await followLink(page, "Quests");
  await button(page, "Edit: Troll").click();
  await fill(dialog(page), { Title: "Giant", Description: "Mine" });
  await guild.call("PATCH", path, { title: "Ogre" });
  await expect(page.locator("article")).toContainText("Ogre");
  await button(page, "Save changes").click();
  await expect(dialog(page)).toContainText("changed since you opened it");
  await expect(field(page, "Description")).toHaveValue("Mine");
  await expect(dialog(page)).toContainText("title is now “Ogre”");
  await submitDialog(page, "Save changes", { Title: "Ogre" });
  expect(await guild.get(path)).toMatchObject({ title: "Ogre", description: "Mine" });
});

test("the deletion of a quest that has changed is refused", async ({ signedIn, guild }) => {
  const path = `/quests/${(await guild.quest("Ogre", "B")).id}`;
  const page = await signedIn("guildmaster");
  await followLink(page, "Quests");
  await button(page, "Delete: Ogre").click();
  await dialog(page).waitFor();
  await guild.call("PATCH", path, { title: "Giant" });
  await button(dialog(page), "Delete").click();
  await expect(dialog(page)).toContainText("changed since you opened it");
  expect(await guild.list("/quests")).toHaveLength(1);
  await button(page, "Load the latest").click();
  await expect(dialog(page).getByRole("heading")).toHaveText("Delete “Giant”?");
});
