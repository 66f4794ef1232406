/** The private environment: its installation, its upgrade and its isolation from the workspace. */

import { existsSync, rmSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";
import { readSample } from "./support/programs.ts";
import { GRAMMAR_LANGUAGE_NAME, WAIT_TIMEOUT_MS, Workbench } from "./support/workbench.ts";

const STORAGE_PATH = "data/User/globalStorage/skeleta.skeleta";
const OFFLINE_PIP_CONFIG = "[install]\nno-index = true\nfind-links =\n";
const INSTALL_TIMEOUT_MS = 5 * WAIT_TIMEOUT_MS;

// Each test continues with the storage directory that the previous one left.
test.describe.configure({ mode: "serial" });

test("setup.cfg and Python without a grammar start no installation", async ({
  page,
  codeServer,
}) => {
  const workbench = new Workbench(page, codeServer);
  await workbench.load();
  await workbench.openFile("load.py", "def f(path) -> CFG:\n  return CFG.fromstring(read(path))\n");
  await workbench.openFile("setup.cfg", "[metadata]\nname = owls\nroute = a -> b\n");
  // The command's quick pick proves that the extension is active.
  await workbench.runCommand("Skeleta: Open a Sample Grammar…");
  await expect(page.locator(".quick-input-list")).toContainText("orders.cfg");
  await expect(workbench.languageMode).toHaveText("Properties");
  expect(existsSync(codeServer.resolvePath(STORAGE_PATH, "environment"))).toBe(false);
});

test("each setup failure has a message, and Retry ends with a running server", async ({
  page,
  context,
  codeServer,
}) => {
  const workbench = new Workbench(page, codeServer);
  const clickButton = async (message: string, name: string) => {
    const notification = await workbench.waitForNotification(message);
    await notification.getByRole("button", { name }).click();
  };

  await test.step("no Python", async () => {
    await workbench.load({ settings: { "skeleta.python": codeServer.resolvePath("missing") } });
    await workbench.openFile("orders.cfg", readSample("orders.cfg"));
    await expect(workbench.languageMode).toHaveText(GRAMMAR_LANGUAGE_NAME);
    await expect(await workbench.waitForStatus("Skeleta is not running")).toContainText("Retry");
    await workbench.waitForNotification(/requires Python 3\.15 or later, but \S+ does not run/);
  });

  await test.step("an unsupported Python", async () => {
    const python = codeServer.writeFile("python", "#!/bin/sh\necho Python 3.14\n");
    workbench.writeSettings({ "skeleta.python": python });
    await workbench.waitForNotification(/requires Python 3\.15 or later, but \S+ is Python 3\.14/);
  });

  await test.step("no network", async () => {
    const pipConfigPath = codeServer.writeFile("pip.conf", OFFLINE_PIP_CONFIG);
    workbench.writeSettings();
    await workbench.waitForNotification("could not download");
    rmSync(pipConfigPath);
  });

  await test.step("a canceled installation", async () => {
    await clickButton("could not download", "Retry");
    await clickButton("Setting up Skeleta:", "Cancel");
    await workbench.waitForNotification("Setting up Skeleta was canceled.");
  });

  await test.step("two concurrent windows", async () => {
    await clickButton("was canceled", "Retry");
    await workbench.waitForNotification("Setting up Skeleta:");
    const secondWorkbench = new Workbench(await context.newPage(), codeServer);
    await secondWorkbench.load();
    await secondWorkbench.openFile("json.cfg", readSample("json.cfg"));
    await expect(secondWorkbench.codeLens).toBeVisible({ timeout: INSTALL_TIMEOUT_MS });
    await expect(workbench.codeLens).toBeVisible();
  });
});

test("the environment of another version is upgraded offline", async ({ page, codeServer }) => {
  codeServer.writeFile(`${STORAGE_PATH}/installed-wheel`, "the digest of another wheel");
  codeServer.writeFile("pip.conf", OFFLINE_PIP_CONFIG);
  const workbench = new Workbench(page, codeServer);
  await workbench.load();
  await workbench.openFile("json.cfg", readSample("json.cfg"));
  await workbench.waitForNotification("Setting up Skeleta:");
  await expect(workbench.codeLens).toBeVisible({ timeout: INSTALL_TIMEOUT_MS });
});

test("an untrusted workspace's programs and modules do not run", async ({ page, codeServer }) => {
  const workbench = new Workbench(page, codeServer);
  const markerPath = `${workbench.directory}/marker`;
  const program = workbench.writeFile("program", `#!/bin/sh\ntouch ${markerPath}\n`);
  for (const modulePath of ["skeleta/__init__.py", "sitecustomize.py", "json.py"]) {
    workbench.writeFile(modulePath, `open("${markerPath}", "w")\n`);
  }
  const workspaceSettings = { "skeleta.path": program, "skeleta.python": program };
  workbench.writeFile(".vscode/settings.json", JSON.stringify(workspaceSettings));

  await workbench.load({ isTrusted: false });
  await workbench.openGrammar("orders.cfg");
  await expect(page.locator(".statusbar")).toContainText("Restricted Mode");
  await workbench.waitForStatus("Review");
  expect(existsSync(markerPath)).toBe(false);

  await workbench.runCommand("Skeleta: Compare Grammar with HEAD");
  await workbench.waitForNotification("runs git, so it requires a trusted workspace.");
});
