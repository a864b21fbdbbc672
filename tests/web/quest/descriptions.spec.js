import { button, dialog, questCard, region, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("a description has paragraphs, lists, bold text and links, and nothing else @phone", async ({
  signedIn,
  guild,
}) => {
  await guild.hunter("Aria", 85);
  const description = [
    "See **the map** at https://maps.example/abbey.",
    "- rope\n  - long\n- [oil](https://shop.example/oil)",
    "3. Go\n4. Return",
    "# Beware",
    "[run](javascript:alert(1)) <img src=x> *soon*",
  ].join("\n\n");
  await guild.quest("The abbey", "C", { description });
  const page = await signedIn("aria");
  const card = questCard(page, "The abbey");
  await expect(card.getByRole("link", { name: "oil" })).toHaveAttribute("href", "https://shop.example/oil");
  await expect(card).toContainText("Go…");
  await expect(card).not.toContainText("Beware");

  await button(card, "Read on: The abbey").press("Enter");
  const whole = dialog(page).locator(".formatted");
  await expect(whole.locator("strong")).toHaveText(["the map"]);
  await expect(whole.getByRole("link")).toHaveText(["https://maps.example/abbey", "oil"]);
  await expect(whole.locator("ul ul li")).toHaveText(["long"]);
  await expect(whole.locator("ol li").first()).toHaveAttribute("value", "3");
  await expect(whole.locator("p")).toHaveText([/^See/, "# Beware", "[run](javascript:alert(1)) <img src=x> *soon*"]);
});

test("an item's description is formatted too", async ({ signedIn, guild }) => {
  await guild.post("/items", { name: "Rope", description: "**Fifty** feet." });
  const page = await signedIn("guildmaster");
  await visit(page, "rewards");
  await expect(region(page, "Items").locator(".formatted strong")).toHaveText("Fifty");
});
