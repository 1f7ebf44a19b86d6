// Tests the built site: run `npm run build` or `npm run build:quick` first.

import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./scripts/browsers.js";

export default defineConfig({
  testDir: "tests/browser",
  globalSetup: "./scripts/browsers.js",
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions: { executablePath: chromiumPath } },
});
