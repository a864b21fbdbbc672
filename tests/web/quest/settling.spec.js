import {
  button,
  dialog,
  expand,
  field,
  fill,
  followLink,
  press,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("settling says what is unfinished and who gets what, and only its button pays @phone", async ({
  signedIn,
  guild,
}) => {
  const aria = await guild.hunter("Aria", 85);
  const quest = await guild.quest("Wolves", "C", {
    repeat: "day",
    tasks: [{ key: "wolf", label: "Wolves slain", count: 5 }],
  });
  const run = await guild.take(quest, aria);
  const page = await signedIn("guildmaster");
  await visit(page, `quests/${run.id}`);
  await press(page, "Settle");
  await expect(dialog(page)).toContainText("Wolves slain is at 0 of 5");

  const loot = await expand(page, "Aria");
  await field(loot, "Item 1").selectOption("A new item…");
  await fill(loot, { "Name of new item 1": "Pelt", Silver: 2 });
  await field(loot, "Name of new item 1").press("Enter");
  await field(loot, "Silver").press("Enter");
  await expect(dialog(page).getByRole("status")).toHaveText(
    "Aria will receive 50 copper. On top of that, Aria gets 2 silver and 1 × Pelt.",
  );

  const reward = dialog(page).getByRole("group", { name: "Reward, shared equally" });
  await fill(reward, { Copper: 1 });
  await press(page, "Settle and pay");
  await expect(reward).toContainText("Must be at least 50 copper");
  expect([await guild.purse(aria), await guild.list("/items")]).toEqual([0, []]);

  await fill(reward, { Copper: 50 });
  await submitDialog(page, "Settle and pay");
  expect(await guild.purse(aria)).toBe(250);
  expect((await guild.list("/items")).map(({ name }) => name)).toEqual(["Pelt"]);
});

test("an officer takes a linked quest, reviews only others, and must say why they reject @phone", async ({
  signedIn,
  guild,
}) => {
  const [olga, bram] = [await guild.hunter("Olga", 85, { permissions: ["review"] }), await guild.hunter("Bram", 85)];
  const pip = await guild.hunter("Pip", 85, { player_id: olga.id, password: undefined });
  const linked = await guild.quest("Bats", "C", { repeat: "day", needs_review: true });
  await guild.submittedQuest("Moles", pip);
  await guild.submittedQuest("Rats", bram);
  const page = await signedIn("olga");

  await visit(page, `quests/${linked.id}`);
  await press(page, "Take solo: Bats");
  await expect(toasts(page)).toContainText("Olga took “Bats”");
  const { quest: run } = await guild.submit(linked, olga);
  await visit(page, `quests/${run.id}`);
  await expect(page.getByText("Your own: another officer reviews it.")).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Approve|Reject|Settle)/ })).toHaveCount(0);

  await followLink(page, "Office");
  await expect(page.getByText("Your own: another officer reviews it.")).toHaveCount(2);
  await expect(page.getByRole("button", { name: /^Approve/ })).toHaveCount(1);
  await press(page, "Reject: Rats");
  await fill(dialog(page), { Note: "   " });
  await button(page, "Send back").click();
  await expect(field(page, "Note")).toHaveAccessibleDescription(/This is needed/);
});
