// No screen shows the API's wording. The quest form's and the offers' own tests have the other cases.

import { blockEventStream, dialog, press, region, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("a refusal names the button that an officer has, and a deleted item has no id @phone", async ({
  signedIn,
  guild,
}) => {
  const aria = await guild.hunter("Aria", 85);
  const rope = await guild.post("/items", { name: "Rope" });
  const loot = [{ item_id: rope.id, quantity: 1 }];
  await guild.completeQuest(await guild.quest("Cliffs", "C", { loot }), aria);
  await guild.post("/awards", {
    reason: "Frayed",
    awards: [{ hunter_id: aria.id, loot: [{ ...loot[0], quantity: -1 }] }],
  });
  await guild.call("DELETE", `/items/${rope.id}`);
  const rats = await guild.quest("Rats", "C");
  const page = await signedIn("guildmaster");

  await visit(page, `quests/${rats.id}`);
  await blockEventStream(page);
  await guild.take(rats, aria);
  await press(page, "Delete");
  await press(dialog(page), "Delete");
  await expect(dialog(page).getByRole("alert")).toContainText("Release it before deleting it.");

  const player = await signedIn("aria");
  await visit(player, "my-quests");
  await expect(region(player, "Completed")).toContainText("a deleted item");
});
