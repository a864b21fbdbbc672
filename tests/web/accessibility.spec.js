import { AxeBuilder } from "@axe-core/playwright";
import { button, dialog, field, notice, settled } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { Guild } from "./support/guild.js";
import { PASSWORD } from "./support/server.js";
import { tour, WIDTHS } from "./support/tour.js";

function smallControls() {
  const controls = "button, select, textarea, input:not([type=checkbox]), .check label, nav a, a.back";
  return [...document.querySelectorAll(controls)]
    .filter((control) => control.checkVisibility() && Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map((control) => control.outerHTML);
}

for (const [width, colorScheme] of [
  ["desktop", "light"],
  ["phone", "dark"],
]) {
  test(`every screen fits a ${width} and passes axe in the ${colorScheme} theme`, async ({ newBrowser, server }) => {
    test.setTimeout(900_000);
    const page = await newBrowser({ viewport: WIDTHS[width], colorScheme });
    await tour(page, await Guild.open(server.url, "demo"), async (name) => {
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ resultTypes: ["violations"], preload: false })
        .analyze();
      const faults = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
      );
      expect.soft(faults, name).toEqual([]);
      const overflows = await page.evaluate(() =>
        [document.documentElement, ...document.querySelectorAll("dialog")].some(
          (box) => box.scrollWidth > box.clientWidth,
        ),
      );
      expect.soft(overflows, `${name} scrolls sideways`).toBe(false);
      expect.soft(await page.evaluate(smallControls), `${name} has controls too small for a finger`).toEqual([]);
    });
  });
}

async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("a quest is taken and submitted by keyboard alone", async ({ newBrowser, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  await guild.quest("Cellar rats", "C");
  const page = await newBrowser();
  await page.goto(guild.link);

  await tabTo(page, field(page, "Username"));
  await page.keyboard.type("aria");
  await page.keyboard.press("Tab");
  await page.keyboard.type(`${PASSWORD}\n`);
  await tabTo(page, button(page, "Take: Cellar rats"));
  await page.keyboard.press("Enter");
  await expect(notice(page, "Cellar rats")).toBeHidden();
  await tabTo(page, page.getByRole("link", { name: "My quests" }));
  await page.keyboard.press("Enter");

  const submit = button(page, "Submit: Cellar rats");
  await tabTo(page, submit);
  await page.keyboard.press("Space");
  await expect(field(dialog(page), "Result")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(submit).toBeFocused();
  await page.keyboard.press("Enter");
  await page.keyboard.type("All gone.");
  await tabTo(page, button(page, "Submit result"));
  await page.keyboard.press("Enter");

  await expect.poll(() => guild.purse(aria)).toBe(50);
});

test("the chosen theme outlasts a reload", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light dark");
  await button(page, "Switch between light and dark").click();
  await page.reload();
  await settled(page);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
