import { region } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the event list distinguishes a release from giving up", async ({ signedIn, guild }) => {
  const hugo = await guild.hunter("Hugo", 85);
  const quest = await guild.quest("Rats", "C");
  for (const actor of [hugo, undefined]) {
    await guild.take(quest, hugo);
    await guild.post(`/quests/${quest.id}/abandon`, {}, actor);
  }
  const page = await signedIn("guildmaster");
  await expect(region(page, "Recent events").getByRole("listitem")).toContainText([
    "The Guild Master released Hugo from Rats.",
    "Hugo gave up Rats.",
  ]);
});
