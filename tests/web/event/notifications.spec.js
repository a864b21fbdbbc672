import { followLink, settled, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("a hunter is notified of a rejection, a release, an expiry, a level and a faint", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const hero = `/hunters/${aria.id}/hero`;
  await guild.post(hero, { class: "mage" });
  const quest = await guild.submittedQuest("Rats", aria);
  const brief = await guild.quest("Bats", "C", { time_limit_seconds: 1 });
  const page = await signedIn("aria");
  await followLink(page, "Shop");

  for (const [cause, message] of [
    [() => guild.post(`/quests/${quest.id}/reject`, { note: "Again." }), "“Rats” was sent back"],
    [() => guild.post(`/quests/${quest.id}/abandon`), "The Guild Master released you from “Rats”"],
    [() => guild.take(brief, aria), "Time ran out for “Bats”"],
    [() => guild.post(`${hero}/experience`, { amount: 2000 }), "Your Mage has reached level 2"],
    [() => guild.post(`${hero}/damage`, { amount: 9999 }), "Your Mage has fainted"],
  ]) {
    await cause();
    await expect(toasts(page)).toContainText(message);
  }
});

test("a party's members, and nobody else, are notified once, even of what happened while they were away", async ({
  signedIn,
  guild,
}) => {
  const [aria, bram] = [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)];
  const cass = await guild.hunter("Cass", 50);
  await guild.party("The Lanterns", [aria, bram]);
  const [troll, rats] = [await guild.quest("Troll", "B"), await guild.quest("Rats", "C")];
  const page = await signedIn("aria");
  await page.goto("about:blank");

  await guild.take(rats, cass);
  await guild.post(`/quests/${rats.id}/abandon`);
  await guild.take(troll, bram, "party");
  await guild.post(`/quests/${troll.id}/abandon`, {}, bram);
  await page.goto(guild.link);
  await expect(page.locator(".toast")).toHaveText([/released you from “Troll”/]);

  await page.reload();
  await settled(page);
  await guild.take(rats, aria);
  await guild.submit(rats, aria);
  await expect(page.locator(".toast")).toHaveText(["“Rats” is complete, and you have been paid."]);
});
