import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./support/server.js";
import { WIDTHS } from "./support/tour.js";

const ACCESSIBILITY = "accessibility.spec.js";

export default defineConfig({
  testMatch: "*.spec.js",
  outputDir: "../../target/web-tests",
  globalSetup: "./support/global-setup.js",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 20_000 },
  projects: [
    // First, so that the longest file runs beside the others. It sets its own widths.
    { name: "accessibility", testMatch: ACCESSIBILITY },
    { name: "desktop", use: { viewport: WIDTHS.desktop }, testIgnore: ACCESSIBILITY },
    // Tag a test with @phone if its outcome depends on the layout.
    { name: "phone", use: { viewport: WIDTHS.phone }, grep: /@phone/ },
  ],
  use: {
    actionTimeout: 20_000,
    launchOptions: { executablePath: chromiumPath() },
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
  },
});
