import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "../support/fixtures.js";
import { Guild } from "../support/guild.js";
import { tour, WIDTHS } from "../support/tour.js";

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
