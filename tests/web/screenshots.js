// Without arguments, makes the README's pictures in docs/images.
// With a folder, puts a picture of every screen there, at both widths and in both themes.

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { dialog, openAndSignIn, settled, visit } from "./support/actions.js";
import { Guild } from "./support/guild.js";
import { chromiumPath, ROOT, startServer } from "./support/server.js";
import { THEMES, tour, WIDTHS } from "./support/tour.js";

async function readmePictures(browser, demo) {
  for (const [name, username, colorScheme] of [
    ["board", "aria", "light"],
    ["overview", "guildmaster", "dark"],
  ]) {
    const viewport = { width: 1280, height: 960 };
    const page = await browser.newPage({ viewport, deviceScaleFactor: 0.625, colorScheme, reducedMotion: "reduce" });
    await openAndSignIn(page, demo, username);
    if (name === "board") await visit(page, "board");
    await settled(page);
    await page.screenshot({ path: join(ROOT, "docs/images", `${name}.png`) });
  }
}

async function everyScreen(browser, demo, folder) {
  for (const [width, viewport] of Object.entries(WIDTHS)) {
    const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
    await tour(page, demo, async (name) => {
      const fullPage = !(await dialog(page).isVisible());
      for (const colorScheme of THEMES) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(folder, `${width}-${colorScheme}`, `${name}.png`), fullPage });
      }
    });
    await page.close();
  }
}

const [folder] = process.argv.slice(2);
const server = await startServer();
let browser;
try {
  browser = await chromium.launch({ executablePath: chromiumPath() });
  const demo = await Guild.open(server.url, "demo");
  await (folder ? everyScreen(browser, demo, folder) : readmePictures(browser, demo));
} finally {
  await browser?.close();
  await server.stop();
}
