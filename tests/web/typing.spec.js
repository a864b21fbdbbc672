// What was typed is not lost.

import { button, complete, dialog, field, fill, follow, isUncovered } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";

const group = (page, name) => dialog(page).getByRole("group", { name, exact: true });

test("submitting again starts from the first report", async ({ signedIn, guild }) => {
  const quest = await guild.handIn("Rats", await guild.hunter("Aria", 85), {}, "Nine tails.");
  await guild.post(`/quests/${quest.id}/reject`, { note: "Bring proof." });
  const page = await signedIn("aria");
  await follow(page, "My quests");

  await button(page, "Submit: Rats").click();
  await expect(field(page, "Result")).toHaveValue("Nine tails.");
  await expect(dialog(page)).toContainText("Bring proof.");
  await complete(page, "Submit result");
  expect((await guild.get(`/quests/${quest.id}`)).result).toBe("Nine tails.");
});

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

for (const [subject, setScene] of Object.entries(EDITS)) {
  test(`an edit of ${subject} meanwhile is saved, and undoes nothing`, async ({ signedIn, guild }) => {
    const { screen, opener, typed, meanwhile, path, expected } = await setScene(guild, await guild.hunter("Aria", 85));
    const page = await signedIn("guildmaster");
    await follow(page, screen);

    await button(page, opener).click();
    await fill(dialog(page), typed);
    await meanwhile();
    await complete(page, "Save changes");
    expect(await guild.get(path)).toMatchObject(expected);
  });
}

test("an edit of a field that has moved says so in the form's units, and can be insisted on", async ({
  signedIn,
  guild,
}) => {
  const path = `/shop/items/${(await guild.stock("Cap", 10)).id}`;
  const page = await signedIn("guildmaster");
  await follow(page, "Shop");

  await button(page, "Edit: Cap").click();
  await fill(dialog(page), { Copper: 20 });
  await guild.call("PATCH", path, { price_coppers: 900 });
  await button(page, "Save changes").click();
  await expect(dialog(page)).toContainText("price is now 9 silver");
  expect((await guild.get(path)).price_coppers).toBe(900);

  await complete(page, "Save changes");
  expect((await guild.get(path)).price_coppers).toBe(20);
});

const WAYS_OUT = {
  Escape: (page) => page.keyboard.press("Escape"),
  Back: (page) => page.evaluate(() => history.back()),
  Close: (page) => button(page, "Close").click(),
};

for (const [way, leave] of Object.entries(WAYS_OUT)) {
  test(`${way} asks before it discards a filled form, and not for an empty one`, async ({ signedIn }) => {
    const page = await signedIn("guildmaster");
    await follow(page, "Quests");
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
    await complete(page, "Discard changes");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(way === "Back" ? /desk/ : "Quests");

    await follow(page, "Hunters");
    await button(page, "Enrol a hunter").click();
    await leave(page);
    await expect(dialog(page)).toHaveCount(0);
  });
}

test("a member removed in the party form can be put back", async ({ signedIn, guild }) => {
  await guild.party("The Lanterns", [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)]);
  await guild.hunter("Cass", 55);
  const page = await signedIn("guildmaster");
  await follow(page, "Parties");

  await button(page, "Edit: The Lanterns").click();
  await button(page, "Remove: Bram").click();
  await page.keyboard.press("Escape");
  await button(page, "Keep editing").click();
  await button(page, "Add: Cass").click();
  await button(page, "Put back: Bram").click();
  await complete(page, "Save changes");
  expect(await guild.list("/parties")).toMatchObject([{ power: 200 }]);
});

test("errors count in the form's units, and are not hidden by its buttons", async ({ signedIn }) => {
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
