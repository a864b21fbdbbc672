import { button, field, followLink } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("equal scores share a place, also across pages", async ({ signedIn, guild }) => {
  for (const [number, reward] of [900, 900, 500, ...Array(19).fill(0)].entries()) {
    const hunter = await guild.hunter(`Hunter${number}`, 50, { password: undefined });
    if (!reward) continue;
    const quest = await guild.quest("Rats", "C", { reward_coppers: reward });
    await guild.take(quest, hunter);
    await guild.submit(quest, hunter);
  }
  const page = await signedIn("guildmaster");
  await followLink(page, "Leaders");

  await expect(page.locator(".position")).toHaveText(["1", "1", "3", ...Array(17).fill("4")]);
  await button(page, "Next").click();
  await expect(page.locator(".position")).toHaveText(["4", "4"]);
  await field(page, "Ranked by").selectOption("quests");
  await expect(page.locator(".podium .position")).toHaveText(["1", "1", "1"]);
});
