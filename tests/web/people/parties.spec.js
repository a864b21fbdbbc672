import { button, dialog, followLink, region, submitDialog, toasts } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("the party builder shows power and ranks, and warns of a party that could take nothing", async ({
  signedIn,
  guild,
}) => {
  for (const [name, power] of Object.entries({ Aria: 100, Bram: 50, Cass: 49, Dov: 51, Eli: 40 }))
    await guild.hunter(name, power);
  const page = await signedIn("guildmaster");
  const ranks = page.locator(".party-summary li");
  await followLink(page, "Parties");
  await button(page, "Form a party").click();
  await expect(dialog(page)).toContainText("Below rank B");

  await button(page, "Add: Aria").click();
  await button(page, "Add: Bram").click();
  await expect(ranks).toContainText(["150 more power", "50 more power", "Can take"]);
  await button(page, "Add: Cass").click();
  await expect(dialog(page)).toContainText("Party power 199");
  await expect(dialog(page)).toContainText("could take nothing");
  await button(page, "Remove: Cass").click();
  await button(page, "Add: Dov").click();
  await expect(ranks).toContainText(["99 more power", "Can take", "At most 2 hunters"]);
  await submitDialog(page, "Form party", { "Party name": "The Lanterns" });

  expect(await guild.list("/parties")).toMatchObject([{ power: 201, eligible_ranks: ["A"] }]);
});

test("two players form a party, and one leaves", async ({ signedIn, guild }) => {
  const book = await guild.get("/guild/rulebook");
  await guild.call("PUT", "/guild/rulebook", { ...book, party: { ...book.party, formed_by_players: true } });
  await guild.hunter("Aria", 85);
  await guild.hunter("Bram", 70);
  const [aria, bram] = [await signedIn("aria"), await signedIn("bram")];
  await followLink(aria, "Members");
  await button(aria, "Invite: Bram").click();
  await submitDialog(aria, "Send offer", { "Party name": "Night Owls", Message: "<b>Come</b>" });

  await expect(toasts(bram)).toContainText("Aria asks you into “Night Owls”");
  await bram.getByRole("link", { name: /Guild.*offers waiting: 1/ }).click();
  await expect(region(bram, "Offers")).toContainText("<b>Come</b>");
  await button(bram, "Accept: Aria").press("Enter");
  await expect(region(aria, "Party")).toContainText(/Night Owls.*Aria.*Bram/);

  await button(bram, "Leave party").press("Enter");
  await expect(dialog(bram)).toContainText("That disbands it.");
  await submitDialog(bram, "Leave party");
  await expect(region(aria, "Party")).toContainText("In no party");
  expect(await guild.list("/parties")).toEqual([]);
});

test("a member removed in the party form can be put back", async ({ signedIn, guild }) => {
  await guild.party("The Lanterns", [await guild.hunter("Aria", 85), await guild.hunter("Bram", 60)]);
  await guild.hunter("Cass", 55);
  const page = await signedIn("guildmaster");
  await followLink(page, "Parties");

  await button(page, "Edit: The Lanterns").click();
  await button(page, "Remove: Bram").click();
  await page.keyboard.press("Escape");
  await button(page, "Keep editing").click();
  await button(page, "Add: Cass").click();
  await button(page, "Put back: Bram").click();
  await submitDialog(page, "Save changes");
  expect(await guild.list("/parties")).toMatchObject([{ power: 200 }]);
});
