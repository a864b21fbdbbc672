import { button, field, press, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("Around me pages both ways, and a score of 0 has no place @phone", async ({ signedIn, guild }) => {
  const awards = [];
  for (let place = 1; place <= 21; place++) {
    const { id } = await guild.hunter(`H${place}`, 50, place === 16 ? {} : { password: undefined });
    if (place <= 19) awards.push({ hunter_id: id, amount_coppers: 100 - place });
  }
  await guild.post("/awards", { reason: "The siege", earned: true, awards });
  const page = await signedIn("h16");
  const expectPlaces = (places) => expect(page.locator("main .position")).toHaveText(places.split(" "));
  await visit(page, "leaderboard");
  await field(page, "Show").selectOption("Around me");

  await expectPlaces("12 13 14 15 16 17 18 19 –");
  await press(page, "Next");
  await expectPlaces("–");
  await expect(button(page, "Next")).toBeDisabled();
  for (const places of ["12 13 14 15 16 17 18 19 –", "3 4 5 6 7 8 9 10 11", "1 2"]) {
    await press(page, "Previous");
    await expectPlaces(places);
  }
  await expect(button(page, "Previous")).toBeDisabled();
});
