import { region } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the event list distinguishes a release from giving up", async ({ signedIn, guild }) => {
  const hugo = await guild.hunter("Hugo", 85);
  const quest = await guild.quest("Rats", "C");
  for (const actor of [hugo, undefined]) {
    await guild.take(quest, hugo);
    await guild.post(`/quests/${quest.id}/abandon`, {}, actor);
  }
  await guild.take(quest, hugo);
  guild.token = (await guild.post("/api-keys", { name: "Tavern bot" })).key;
  await guild.post(`/quests/${quest.id}/abandon`);
  const page = await signedIn("guildmaster");
  await expect(region(page, "Recent events").getByRole("listitem")).toContainText([
    "Tavern bot released Hugo from Rats.",
    "The Guild Master released Hugo from Rats.",
    "Hugo gave up Rats.",
  ]);
});
