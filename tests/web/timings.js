// Times the web app's opening on Slow 4G, in the demo guild with sessions added. `cargo bench` runs it.
// Usage: node tests/web/timings.js [ROUNDS]

import { chromium } from "@playwright/test";
import { openAndSignIn } from "./support/actions.js";
import { Guild } from "./support/guild.js";
import { chromiumPath, startServer } from "./support/server.js";
import { seedDemo, WIDTHS } from "./support/tour.js";

const SLOW_4G = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
const SIGN_IN_FORM = "input[type=password]";
const FIRST_SCREEN = ".home:not(:has(.loading, .failed))";
const TARGET_SECONDS = {
  "Sign-in form, cold": 2,
  "Sign-in form, warm": 1,
  "A player's first screen, cold": 3,
  "A player's first screen, warm": 1.5,
  "The same, renewing an expired token": 1.5,
};

const rounds = Number(process.argv[2] ?? 3);
const server = await startServer();
const browser = await chromium.launch({ executablePath: chromiumPath() });
try {
  const demo = await Guild.open(server.url, "demo");
  await seedDemo(demo);
  const results = [];
  for (let round = 0; round < rounds; round++) results.push(await measureRound(demo));
  print(results);
} finally {
  await browser.close();
  await server.stop();
}

async function measureRound(demo) {
  const unthrottled = await browser.newPage();
  await openAndSignIn(unthrottled, demo, "aria");
  const storageState = await unthrottled.context().storageState();
  await unthrottled.close();

  const loads = [];
  const visitor = await browser.newContext({ viewport: WIDTHS.phone });
  loads.push(await load(visitor, demo.link, SIGN_IN_FORM), await load(visitor, demo.link, SIGN_IN_FORM));
  await visitor.close();
  const player = await browser.newContext({ viewport: WIDTHS.phone, storageState });
  loads.push(await load(player, demo.link, FIRST_SCREEN));
  loads.push(await load(player, demo.link, FIRST_SCREEN, expireToken));
  loads.push(await load(player, demo.link, FIRST_SCREEN));
  await player.close();
  return loads;
}

/** As a quarter of an hour does. */
function expireToken(page) {
  return page.evaluate((key) => {
    localStorage.setItem(key, JSON.stringify({ ...JSON.parse(localStorage.getItem(key)), expiresAt: 0 }));
  }, "guildhall.session.demo");
}

/** Opens a new tab, and counts what has crossed the network by the first frame that has the selector. */
async function load(context, url, selector, beforeClosing) {
  const page = await context.newPage();
  const network = await context.newCDPSession(page);
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", SLOW_4G);
  await page.addInitScript((selector) => {
    function look() {
      if (!document.querySelector(selector)) return requestAnimationFrame(look);
      const entries = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
      const sizes = entries.map((entry) => entry.transferSize).filter(Boolean);
      const kilobytes = sizes.reduce((sum, size) => sum + size, 0) / 1000;
      window.opening = { seconds: performance.now() / 1000, requests: sizes.length, kilobytes };
    }
    look();
  }, selector);
  await page.goto(url, { waitUntil: "commit" });
  const opening = await (await page.waitForFunction(() => window.opening, null, { polling: 250 })).jsonValue();
  // Lets the fonts and the rest of the code reach the cache.
  await page.waitForTimeout(1500);
  await beforeClosing?.(page);
  await page.close();
  return opening;
}

function print(results) {
  console.log("\n| On Slow 4G | Seconds | Requests | kB | Target |\n| --- | --- | --- | --- | --- |");
  Object.entries(TARGET_SECONDS).forEach(([name, target], row) => {
    const sorted = results.map((loads) => loads[row]).sort((first, second) => first.seconds - second.seconds);
    const { seconds, requests, kilobytes } = sorted[Math.floor(sorted.length / 2)];
    const verdict = `${target} s, ${seconds <= target ? "met" : "MISSED"}`;
    console.log(`| ${name} | ${seconds.toFixed(2)} | ${requests} | ${kilobytes.toFixed(0)} | ${verdict} |`);
  });
}
