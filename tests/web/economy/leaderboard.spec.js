import { button, field, followLink } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { GOLD } from "../support/guild.js";

test("equal scores share a position, and 0 has none", async ({ signedIn, guild }) => {
  for (const [number, reward] of [900, 900, 500, ...Array(19).fill(0)].entries()) {
    const hunter = await guild.hunter(`Hunter${number}`, 50, { password: undefined });
    if (!reward) continue;
    const quest = await guild.quest("Rats", "C", { reward_coppers: reward });
    await guild.take(quest, hunter);
    await guild.submit(quest, hunter);
  }
  const page = await signedIn("guildmaster");
  await followLink(page, "Leaders");

  await expect(page.locator(".position")).toHaveText(["1", "1", "3", ...Array(17).fill("–")]);
  await button(page, "Next").click();
  await expect(page.locator(".position")).toHaveText(["–", "–"]);
  await field(page, "Ranked by").selectOption("quests");
  await expect(page.locator(".podium .position")).toHaveText(["1", "1", "1"]);
});

test("the leaderboard ranks by earnings or by money held", async ({ signedIn, guild }) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const award = (reason, hunters, coppers) =>
    guild.post("/awards", {
      reason,
      earned: true,
      awards: hunters.map(({ id }) => ({ hunter_id: id, amount_coppers: coppers })),
    });
  await award("The siege", [aria, bram], 2 * GOLD);
  await award("A mistake", [bram], -GOLD);
  await guild.give(bram, 5 * GOLD);
  const page = await signedIn("guildmaster");
  await followLink(page, "Leaders");
  await expect(page.locator(".podium-name")).toHaveText(["Aria", "Bram"]);
  await field(page, "Ranked by").selectOption("money");
  await expect(page.locator(".podium-name")).toHaveText(["Bram", "Aria"]);
});

test("a hunter finds their position in a period", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 60);
  await guild.post("/awards", {
    reason: "The siege",
    earned: true,
    awards: [{ hunter_id: aria.id, amount_coppers: GOLD }],
  });
  const page = await signedIn("aria");
  await followLink(page, "Leaders");
  await field(page, "Period").selectOption("This week");
  await field(page, "Show").selectOption("Around me");
  await expect(page.locator("main .row")).toHaveText([/^1.*Aria You/]);
  await field(page, "Period").selectOption("Last week");
  await expect(page.getByText("You are not on this list")).toBeVisible();
});
