import { readFileSync } from "node:fs";
import {
  amount,
  button,
  dialog,
  field,
  fill,
  followLink,
  questCard,
  region,
  submitDialog,
  toasts,
  visit,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { PASSWORD } from "../support/server.js";

const CLASSIC_WORDS = /\b(gold|silver|coppers?|rank [CBAS]|hero(es)?|gear|potions?|shop|power|renown|monsters?)\b/gi;

/** In what is seen, and in what a screen reader or a tooltip says. */
async function expectNoClassicWords(page) {
  const said = await page.evaluate(() => [
    document.body.innerText,
    ...[...document.querySelectorAll("[aria-label], [title], [placeholder]")]
      .filter((element) => element.checkVisibility())
      .flatMap((element) => [element.ariaLabel, element.title, element.placeholder]),
  ]);
  expect(said.join("\n").match(CLASSIC_WORDS), page.url()).toBeNull();
}

test("a new guild picks tabletop, and a character gains a level from a tier 2 quest", async ({ signedIn, guild }) => {
  const title = "The sunken library";
  const master = await signedIn("guildmaster");
  await expect(region(master, "Choose your game").getByRole("heading", { level: 3 })).toHaveText([
    "Classic",
    "Tabletop",
    "Community",
  ]);
  await button(master, "Play tabletop").click();
  await region(master, "Your game: Tabletop").waitFor();
  await expectNoClassicWords(master);

  await button(master, "Post a quest").click();
  await field(dialog(master), "Rank").selectOption("Tier 2");
  await expect(dialog(master).getByRole("status")).toContainText("Tier 2. Needs level 5 each and at most 8 hunters.");
  await expectNoClassicWords(master);
  await submitDialog(master, "Post quest", {
    Title: title,
    Kind: "Delve",
    gp: 182,
    sp: 19,
    cp: 7,
    "XP for each hunter": 7600,
  });
  await expect(region(master, "Your game: Tabletop")).toBeHidden();
  expect(await guild.list("/quests")).toMatchObject([
    { objective: { type: "custom", name: title, rank: "tier2", kind: "Delve" }, reward_coppers: 18_397, renown: 7600 },
  ]);

  await guild.hunter("Pip", 3);
  await followLink(master, "Hunters");
  await button(master, "Enrol a hunter").click();
  await fill(dialog(master), { Name: "Mira", Username: "mira", Level: 5, Password: PASSWORD });
  await expect(field(dialog(master), "XP")).toHaveValue("6500");
  await expectNoClassicWords(master);
  await submitDialog(master, "Enrol hunter");

  const pip = await signedIn("pip");
  await followLink(pip, "Board");
  await expect(questCard(pip, title)).toContainText("needs level 5; you have 3.");
  await expect(amount(questCard(pip, title), "183 gp 9 sp 7 cp")).toBeVisible();
  await expect(questCard(pip, title).getByRole("button")).toHaveCount(0);
  await expectNoClassicWords(pip);

  const mira = await signedIn("mira");
  await expect(region(mira, "Your progress")).toContainText("7,500 XP to level 6");
  await button(region(mira, "Solo"), `Take: ${title}`).click();
  await expect(toasts(mira)).toContainText("Mira took");
  await followLink(mira, "My quests");
  await button(mira, `Submit: ${title}`).click();
  await submitDialog(mira, "Submit result");
  await followLink(mira, "For you");

  await followLink(master, "Overview");
  await button(master, `Approve: ${title}`).click();
  await expect(toasts(master)).toContainText("183 gp 9 sp 7 cp and 7,600 XP");
  await expect(region(master, "Recent events")).toContainText("Mira reached level 6.");
  await expect(toasts(mira)).toContainText("You have reached level 6!");
  await expect(region(mira, "Your progress")).toContainText("8,900 XP to level 7");

  const [{ id }] = await guild.list("/hunters?username=mira");
  for (const [page, routes] of [
    [mira, ["", "my-quests", "leaderboard", "members", "profile", "rulebook"]],
    [master, ["", "quests?state=any", "hunters", `hunters/${id}`, "parties", "ledger", "spreadsheets"]],
  ]) {
    for (const route of routes) {
      await visit(page, route);
      await expectNoClassicWords(page);
    }
  }
});

const named = (page, name) => page.getByRole("dialog", { name, exact: true });

const section = (page, title) => page.locator("details", { has: page.locator("summary", { hasText: title }) });

test("an amendment is checked and previewed first, and then reaches a hunter's open screen @phone", async ({
  signedIn,
  guild,
}) => {
  await guild.hunter("Aria", 95);
  await guild.hunter("Bram", 50);
  await guild.quest("Cellar rats", "C", { reward_coppers: 20_000 });
  const classic = await guild.get("/guild/rulebook");
  const aria = await signedIn("aria");
  await expect(amount(questCard(aria, "Cellar rats"), "2 gold")).toBeVisible();
  const page = await signedIn("guildmaster");
  await followLink(page, "Rulebook");
  await button(page, "Edit rulebook").click();
  const review = () => button(page, "Review changes").click();

  await field(page, "Highest power").fill("90");
  await review();
  await expect(named(page, "This rulebook does not fit").getByRole("listitem")).toHaveText([/^Aria.*outside 21 to 90/]);
  await button(page, "Go back").click();

  await fill(page, { "Highest power": 100, "Word for strength": "might" });
  await field(page, "Heroes and potions").uncheck();
  await section(page, "worth 10,000").locator("summary").click();
  await fill(section(page, "worth 10,000"), { Name: "crown", Plural: "crowns" });
  await button(page, "Add a rank").click();
  const added = region(page, "Ranks").locator("details").last();
  await fill(added, { Name: "Living legend", "Hunters from might": 70 });
  await expect(field(added, "Crowns").first()).toHaveValue("10");
  await added.locator("summary").click();
  await review();
  await expect(field(added, "Hunters from might")).toBeFocused();
  await expect(added).toContainText("Must be above that of the rank before, 81");

  await fill(added, { "Hunters from might": 90 });
  await review();
  await expect(named(page, "Before you save").getByRole("listitem")).toHaveText(["AriaRank S to Living legend"]);
  expect(await guild.get("/guild/rulebook")).toEqual(classic);
  await button(page, "Save rulebook").click();

  await expect(region(page, "Ranks").getByRole("listitem").last()).toContainText("Living legendMight 90 to 100");
  await expect(amount(questCard(aria, "Cellar rats"), "2 crowns")).toBeVisible();
  await expect(questCard(aria, "Cellar rats")).toContainText("might 30");
  await expect(aria.getByRole("img", { name: "Living legend" })).toBeVisible();
  await followLink(aria, "Profile");
  await expect(aria.getByRole("link", { name: /^(Hero|Gear)$/ })).toHaveText(["Gear"]);
});

test("the preview shows whose level changes and how purses will read, and a party's limit is saved", async ({
  signedIn,
  guild,
}) => {
  const { items: presets } = await guild.call("GET", "/rulebooks");
  await guild.call("PUT", "/guild/rulebook", presets.find(({ key }) => key === "tabletop").rulebook);
  await guild.hunter("Mira", 4);
  const master = await signedIn("guildmaster");
  await followLink(master, "Rulebook");
  await expect(region(master, "Parties")).toContainText("A party may hold 10 quests at a time.");

  await button(master, "Edit rulebook").click();
  await section(master, "that brings each").locator("summary").click();
  await fill(dialog(master), { "Level 3": 600, "Level 4": 1200, "Level 5": 2000 });
  await field(region(master, "Parties").last(), "Quests held at once").fill("3");
  const gp = section(master, "worth 100").nth(0);
  await gp.locator("summary").click();
  await fill(gp, { Plural: "crowns" });
  await button(master, "Review changes").click();

  const preview = named(master, "Before you save");
  await expect(preview).toContainText(/Mira\s*Level 4 to level 5/);
  await expect(preview).toContainText("will read differently. 2 gp 2 sp 2 cp becomes 2 crowns 2 sp 2 cp.");
  await button(preview, "Save rulebook").click();
  await expect(region(master, "Parties").first()).toContainText("A party may hold 3 quests at a time.");
  expect(await guild.list("/hunters")).toMatchObject([{ power: 5, renown: 2700 }]);
});

test("a rulebook passes through the form unchanged", async ({ signedIn, guild }) => {
  await guild.adopt("tabletop");
  const page = await signedIn("guildmaster");
  await followLink(page, "Rulebook");
  await button(page, "Edit rulebook").click();
  await submitDialog(page, "Review changes");
  await expect(toasts(page)).toContainText("already plays by this rulebook");
});

test("a saved rulebook file loads again, and a bad file changes nothing", async ({ signedIn, guild }) => {
  const [classic, tabletop] = (await guild.list("/rulebooks")).map((preset) => preset.rulebook);
  await guild.call("PUT", "/guild/rulebook", tabletop);
  const page = await signedIn("guildmaster");
  await followLink(page, "Rulebook");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save as a file").click()]);
  const saved = readFileSync(await download.path(), "utf8");
  await guild.call("PUT", "/guild/rulebook", classic);
  await expect(region(page, "Money")).toContainText("1 gold is worth 100 silver.");

  await button(page, "Load a file").click();
  for (const [text, answer] of [
    ["name,level", "is not a rulebook"],
    [JSON.stringify({ ...tabletop, max_solo_quests: 51 }), "Max solo quests must be from 1 to 50"],
    [saved, "Nothing has changed yet."],
  ]) {
    const file = { name: "rules.json", mimeType: "application/json", buffer: Buffer.from(text) };
    await field(page, "Rulebook file").setInputFiles(file);
    await button(page, "Review changes").click();
    await expect(dialog(page).last()).toContainText(answer);
    expect(await guild.get("/guild/rulebook")).toEqual(classic);
  }

  await guild.call("PUT", "/guild/rulebook", { ...classic, max_solo_quests: 2 });
  await button(page, "Save rulebook").click();
  await button(page, "Load the latest").click();
  await button(page, "Save rulebook").click();
  await expect(region(page, "Money")).toContainText("1 gp is worth 10 sp.");
  expect(await guild.get("/guild/rulebook")).toEqual(tabletop);
});

test("an amendment keeps what someone else changed meanwhile, and names a part that both changed", async ({
  signedIn,
  guild,
}) => {
  const page = await signedIn("guildmaster");
  await followLink(page, "Rulebook");
  await button(page, "Edit rulebook").click();
  await fill(page, { "Word for strength": "might" });
  const classic = await guild.get("/guild/rulebook");
  await guild.changeRulebook({ gifts: true, words: { ...classic.words, power: "vigour" } });

  await button(page, "Review changes").click();
  await expect(named(page, "Before you save")).toContainText("Someone else has just amended words too.");
  await button(page, "Save rulebook").click();

  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await guild.get("/guild/rulebook")).toMatchObject({ gifts: true, words: { power: "might" } });
});
