import { button, dialog, field, fill, followLink, press, region, submitDialog, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("an earlier campaign is offered characters, and gives them a field of its own", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  await guild.changeRulebook({ characters: null, players_propose: false });
  const aria = await guild.hunter("Aria", 1);
  await guild.post("/quests", { title: "Abbey", objective: { type: "custom", name: "A", rank: "tier1" }, seats: 2 });
  const master = await signedIn("guildmaster");

  await press(master, "Turn on characters");
  await press(master, "Adjust it first");
  await press(master, "Add a profile field");
  const added = region(master, "Players").locator("details").last();
  await field(added, "Kind").selectOption("choice");
  await fill(added, { Label: "Constructor", Choices: "Smith\n\n <b>Mason</b> " });
  await press(master, "Review changes");
  await press(master, "Save rulebook");
  await expect(dialog(master)).toHaveCount(0);
  await visit(master, `hunters/${aria.id}`);
  await expect(region(master, "Guild card")).not.toContainText("Constructor");
  await press(master, "Edit");
  await field(master, "Constructor").selectOption("<b>Mason</b>");
  await submitDialog(master, "Save changes");

  await expect(region(master, "Guild card")).toContainText("Constructor<b>Mason</b>");
  expect(Object.entries((await guild.get(`/hunters/${aria.id}`)).profile)).toEqual([["constructor", "<b>Mason</b>"]]);
});

test("a player whose only character has died makes the next from the first screen", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  await guild.hunter("Aria", 1, { retired: true });
  const page = await signedIn("aria");

  await press(page, "Make a character");
  await fill(page, { Name: "Pip", "Sheet link": "javascript:alert(1)" });
  await press(page, "Make character");
  await expect(field(page, "Sheet link")).toHaveAccessibleDescription(/must be a web address/i);
  await submitDialog(page, "Make character", { "Sheet link": "" });
  await expect(page.getByRole("main")).not.toContainText("You are retired");
  await guild.post(`/hunters/${(await guild.list("/hunters?pending=true"))[0].id}/approve`);

  await expect(page.getByRole("banner")).toContainText("Pip");
  await followLink(page, "Profile");
  await press(page, "Look back: Aria");
  await expect(button(page, "Play: Pip")).toBeVisible();
  await expect(page.getByRole("banner")).toContainText("Aria");
});

test("a proposal is declined with a note that its proposer reads", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  await guild.post("/proposals", { title: "The <i>barrow</i>" }, await guild.hunter("Aria", 1));
  const [master, page] = [await signedIn("guildmaster"), await signedIn("aria")];

  await press(master, "Decline: The <i>barrow</i>");
  await submitDialog(master, "Decline", { Note: "Too far." });

  await followLink(page, "Sessions");
  await press(page, "Declined");
  await expect(dialog(page)).toContainText(/The <i>barrow<\/i>.*Too far\./);
});

test("a classic guild sees nothing of characters or proposals", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 50);
  const [master, page] = [await signedIn("guildmaster"), await signedIn("aria")];

  await visit(page, "profile");
  await visit(master, "rulebook");
  await press(master, "Edit rulebook");
  await region(master, "Words").waitFor();

  for (const body of [page, master].map((one) => one.locator("body"))) {
    await expect(body).not.toContainText(/character|propos/i, { useInnerText: true });
  }
});
