/** The Playwright fixtures of the VS Code tests. */

import { test as baseTest } from "@playwright/test";
import { CodeServer } from "./codeServer.ts";
import { SKELETA_EXECUTABLE } from "./programs.ts";
import { WAIT_TIMEOUT_MS, Workbench } from "./workbench.ts";

interface TestFixtures {
  /** The worker's window, with no open editor, the default settings and an empty directory. */
  workbench: Workbench;
}

interface WorkerFixtures {
  codeServer: CodeServer;
  /** Loading a window and starting its server takes longer than most tests, so they share one. */
  sharedWorkbench: Workbench;
}

const WORKER_OPTIONS = { scope: "worker", timeout: 3 * WAIT_TIMEOUT_MS } as const;

export const test = baseTest.extend<TestFixtures, WorkerFixtures>({
  codeServer: [
    // eslint-disable-next-line no-empty-pattern -- Playwright requires a destructuring pattern.
    async ({}, use) => {
      const codeServer = new CodeServer();
      await codeServer.start();
      await use(codeServer);
      await codeServer.stop();
    },
    WORKER_OPTIONS,
  ],
  sharedWorkbench: [
    async ({ browser, codeServer }, use, { project }) => {
      const page = await browser.newPage({ viewport: project.use.viewport });
      const workbench = new Workbench(page, codeServer, { "skeleta.path": SKELETA_EXECUTABLE });
      await workbench.load();
      await use(workbench);
      await page.close();
    },
    WORKER_OPTIONS,
  ],
  workbench: async ({ sharedWorkbench }, use) => {
    await sharedWorkbench.reset();
    await use(sharedWorkbench);
  },
});
