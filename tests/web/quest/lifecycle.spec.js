import {
  amount,
  button,
  dialog,
  field,
  followLink,
  questCard,
  region,
  submitDialog,
  toasts,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

const purse = (page, text) => amount(page.getByRole("banner"), text);

/** Aria, in a party, with a solo quest and a party quest on the board. */
async function twoQuests(guild) {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  await guild.party("The Lanterns", [aria, bram]);
  const rats = await guild.quest("Cellar rats", "C");
  const troll = await guild.quest("Bridge troll", "B", {
    reward_coppers: 3 * GOLD + 1,
    needs_review: true,
    time_limit_seconds: 9000,
  });
  return { aria, rats, troll };
}

test("abandoning a quest asks first", async ({ signedIn, guild }) => {
  const quest = await guild.quest("Cellar rats", "C");
  await guild.take(quest, await guild.hunter("Aria", 50));
  const page = await signedIn("aria");
  await followLink(page, "My quests");

  await button(page, "Abandon: Cellar rats").click();
  await button(dialog(page), "Cancel").click();
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("taken");

  await button(page, "Abandon: Cellar rats").click();
  await submitDialog(page, "Abandon quest");
  await expect(page.getByText("No quest under way")).toBeVisible();
  expect((await guild.get(`/quests/${quest.id}`)).state).toBe("available");
});

test("completed quests show the hunter's own share, the latest first", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.party("The Lanterns", [aria, await guild.hunter("Bram", 60)]);
  const troll = await guild.quest("Troll", "B", { reward_coppers: 4 * GOLD });
  for (const [quest, mode] of [
    [await guild.quest("Rats", "C"), "solo"],
    [troll, "party"],
    [await guild.quest("Bats", "C"), "solo"],
  ]) {
    await guild.take(quest, aria, mode);
    await guild.submit(quest, aria);
  }
  const page = await signedIn("aria");
  await followLink(page, "My quests");

  const completed = region(page, "Completed").getByRole("listitem");
  await expect(amount(completed.nth(1), "2 gold")).toBeVisible();
  await expect(completed.nth(1)).toContainText("Your share of");
  await expect(completed).toContainText(["Bats", "Troll", "Rats"]);
});

for (const hours of [-5, 5]) {
  test(`a countdown is right on a device whose clock is ${hours} hours out`, async ({ signedIn, guild }) => {
    await guild.take(await guild.quest("Rats", "C", { time_limit_seconds: 9000 }), await guild.hunter("Aria", 85));
    const page = await signedIn("aria");
    await page.clock.setSystemTime(Date.now() + hours * 3_600_000);
    await followLink(page, "My quests");
    await expect(questCard(page, "Rats")).toContainText(/Time2 hours \d+ minutes left/);
  });
}

test("submitting again starts from the first report", async ({ signedIn, guild }) => {
  const quest = await guild.submittedQuest("Rats", await guild.hunter("Aria", 85), {}, "Nine tails.");
  await guild.post(`/quests/${quest.id}/reject`, { note: "Bring proof." });
  const page = await signedIn("aria");
  await followLink(page, "My quests");

  await button(page, "Submit: Rats").click();
  await expect(field(page, "Result")).toHaveValue("Nine tails.");
  await expect(dialog(page)).toContainText("Bring proof.");
  await submitDialog(page, "Submit result");
  expect((await guild.get(`/quests/${quest.id}`)).result).toBe("Nine tails.");
});

test("a hunter takes one quest with the party and one alone", async ({ signedIn, guild }) => {
  await twoQuests(guild);
  const page = await signedIn("aria");
  await followLink(page, "For you");
  const shared = questCard(region(page, "With your party"), "Bridge troll");
  await expect(shared).toContainText("Defeat Troll");
  await expect(shared).toContainText("80 power");
  await expect(amount(shared, "Rank B")).toBeVisible();
  await expect(amount(shared, "1 gold 50 silver")).toBeVisible();
  await button(shared, "Take: Bridge troll").click();
  await expect(questCard(page, "Bridge troll")).toHaveCount(0);
  await button(page, "Take: Cellar rats").press("Enter");
  await expect(region(page, "Solo")).toContainText("already hold a solo quest");
});

test("a hunter submits a quest and is paid", async ({ signedIn, guild }) => {
  const { aria, rats } = await twoQuests(guild);
  await guild.post(`/hunters/${aria.id}/hero`, { class: "mage" });
  await guild.take(rats, aria);
  const page = await signedIn("aria");
  await followLink(page, "My quests");
  await button(page, "Submit: Cellar rats").click();
  await submitDialog(page, "Submit result", { Result: "Nine tails." });
  await expect(toasts(page)).toContainText("50 copper and 100 experience");
  await expect(region(page, "Completed")).toContainText("Nine tails.");
  await expect(purse(page, "50 copper")).toBeVisible();
});

test("a hunter submits a rejected result again, and is paid on approval", async ({ signedIn, guild }) => {
  const { aria, rats, troll } = await twoQuests(guild);
  await guild.take(rats, aria);
  await guild.submit(rats, aria);
  await guild.take(troll, aria, "party");
  const page = await signedIn("aria");
  await followLink(page, "My quests");
  await expect(questCard(page, "Bridge troll")).toContainText(/2 hours \d+ minutes left/);
  await button(page, "Submit: Bridge troll").click();
  await submitDialog(page, "Submit result");
  await expect(questCard(page, "Bridge troll")).toContainText("Awaiting review");
  await guild.post(`/quests/${troll.id}/reject`, { note: "Bring proof." });
  await expect(questCard(page, "Bridge troll")).toContainText("Bring proof.");
  await button(page, "Submit: Bridge troll").click();
  await submitDialog(page, "Submit result", { Result: "Its club." });
  await guild.post(`/quests/${troll.id}/approve`);
  await expect(purse(page, "1 gold 50 silver 50 copper")).toBeVisible();
});
