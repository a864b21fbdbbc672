import { button, press, region, settled, submitDialog } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

const lines = (page, name) => region(page, name).getByRole("listitem");

test("the home screen offers open sessions, and does not say that nothing is posted @phone", async ({
  signedIn,
  guild,
}) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("aria");
  const nothing = region(page, "Solo").getByText("Nothing suitable is posted");
  await expect(nothing).toBeVisible();

  for (const title of ["The mine", "The abbey", "The fen"]) await guild.session(title, 3);
  await expect(lines(page, "Open sessions")).toHaveText([/The mine/, /The abbey/, /The fen/]);
  await expect(nothing).toBeHidden();
  await press(page, "Join: The abbey");
  await expect(lines(page, "Signed up for")).toHaveText([/The abbey.*1 of 3 seats taken/]);
  await expect(lines(page, "Open sessions")).toHaveText([/The mine/, /The fen/]);
});

test("the home screen shows an offer, others' results and a quest that was sent back @phone", async ({
  signedIn,
  guild,
}) => {
  await guild.changeRulebook({ party: { ...(await guild.get("/guild/rulebook")).party, formed_by_players: true } });
  const aria = await guild.hunter("Aria", 85, { permissions: ["review"] });
  const bram = await guild.hunter("Bram", 60);
  const rats = await guild.submittedQuest("Rats", aria);
  await guild.post(`/quests/${rats.id}/reject`, { note: "Bring proof." });
  await guild.submittedQuest("Bats", bram);
  await guild.post("/offers", { kind: "party", to_hunter_id: aria.id, party_name: "Night Owls" }, bram);
  const page = await signedIn("aria");

  await expect(lines(page, "Offers for you")).toHaveText([/Bram asks you into “Night Owls”/]);
  await expect(lines(page, "Your quests")).toHaveText([/Rats.*Sent back: “Bring proof.”/]);
  await press(page, "Submit: Rats");
  await submitDialog(page, "Submit result");
  await expect(lines(page, "Your quests")).toHaveText([/Rats.*Awaiting review/]);
  await settled(page);
  await expect(lines(page, "Results to review")).toHaveText([/Bats.*Bram/]);
  await button(page, "Decline: Bram").press("Enter");
  await expect(region(page, "Offers for you")).toBeHidden();
});
