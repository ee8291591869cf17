// Run by `cargo xtask test`, which builds the site, serves it, and sets TALA_URL, TALA_SITE, TALA_CLI, CHROMIUM and
// FIREFOX.
import { defineConfig } from "@playwright/test";
import { chromium } from "./support.js";

export default defineConfig({
  testDir: ".",
  outputDir: "test-results",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // A service worker would answer in place of a test's routes.
  use: { baseURL: process.env.TALA_URL, launchOptions: chromium(), serviceWorkers: "block" },
});
