import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));

export default defineConfig({
  testDir: "tests",
  outputDir: "../../build/web/test-results",
  forbidOnly: true,
  reporter: "list",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1280, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
      // Nothing but this machine can be reached.
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu"],
    },
  },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "screenshot", testMatch: "screenshot.ts" },
    { name: "speed", testMatch: "speed.ts" },
  ],
});
