import { defineConfig } from "@playwright/test";
import { findProgram } from "./support/programs.ts";
import { WAIT_TIMEOUT_MS } from "./support/workbench.ts";

export default defineConfig({
  // Each worker has its own code-server, so the installation runs beside the other tests.
  workers: 2,
  timeout: 10 * WAIT_TIMEOUT_MS,
  expect: { timeout: WAIT_TIMEOUT_MS },
  reporter: "list",
  outputDir: "../test-results",
  use: {
    launchOptions: { executablePath: findProgram("chromium") },
    viewport: { width: 1400, height: 900 },
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "install", testMatch: "install.spec.ts" },
    { name: "vscode", testIgnore: ["install.spec.ts", "neovim.spec.ts"], fullyParallel: true },
    { name: "neovim", testMatch: "neovim.spec.ts" },
  ],
});
