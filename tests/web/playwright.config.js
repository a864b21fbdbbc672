import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./support/server.js";
import { WIDTHS } from "./support/tour.js";

export default defineConfig({
  testMatch: "*.spec.js",
  outputDir: "../../target/web-tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 20_000 },
  projects: [
    { name: "desktop", use: { viewport: WIDTHS.desktop } },
    {
      name: "phone",
      use: { viewport: WIDTHS.phone },
      testMatch:
        /(pressing|truth|typing|news|finding|rulebook|people|economy|repeating|sessions|spreadsheets|previews|webhooks)\.spec\.js/,
    },
  ],
  use: {
    actionTimeout: 20_000,
    launchOptions: { executablePath: chromiumPath() },
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
  },
});
