import { expect, test } from "../support/fixtures.js";

test("the ledger says who submitted a quest for a hunter", async ({ signedIn, guild }) => {
  const [aria, quest] = [await guild.hunter("Aria", 85), await guild.quest("Cellar rats", "C")];
  await guild.take(quest, aria);
  await guild.submit(quest, aria);
  const master = await signedIn("guildmaster");
  for (const screen of ["ledger", `hunters/${aria.id}`]) {
    await master.goto(`${guild.link}#/${screen}`);
    await expect(master.getByText("by Aria via Guild Master")).toBeVisible();
  }
});
