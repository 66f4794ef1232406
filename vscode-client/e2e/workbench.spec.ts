/** Language detection, the Test Explorer, the status item and the server's lifecycle. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";
import { SKELETA_EXECUTABLE } from "./support/programs.ts";
import { GRAMMAR_LANGUAGE_NAME } from "./support/workbench.ts";

test("configuration files and other notations keep their language", async ({ workbench }) => {
  const files = [
    ["setup.cfg", "[metadata]\nname = owls\n", "Properties"],
    ["redirects.cfg", "[redirects]\n/old -> /new\n", "Properties"],
    ["comments.cfg", "# name = owls\n", "Properties"],
    ["digits.gbnf", 'root ::= "a" [01]\n', "GBNF"],
    ["digits.lark", 'start: "a" DIGIT -> pair\n', "Lark"],
  ] as const;
  for (const [fileName, text] of files) {
    await workbench.openFile(fileName, text);
  }
  // Documents are classified in the order in which they open, so this one is classified last.
  await workbench.openGrammar("json.cfg");

  for (const [fileName, , expectedLanguage] of files) {
    await workbench.openFile(fileName);
    await expect(workbench.languageMode).toHaveText(expectedLanguage);
  }
});

test("a .cfg file becomes a grammar as it is typed, until the user changes its language", async ({
  workbench,
}) => {
  const problemsView = workbench.page.locator(".markers-panel");
  await workbench.openFile("new.cfg", "");
  await workbench.page.keyboard.insertText("S -> Missing\n");
  await expect(workbench.languageMode).toHaveText(GRAMMAR_LANGUAGE_NAME);
  await workbench.runCommand("View: Focus Problems");
  await expect(problemsView).toContainText("Missing");

  await workbench.languageMode.click();
  await workbench.pickItem("Properties");
  await workbench.insertText(2, 1, "Missing -> Other\n");
  await workbench.saveFile("new.cfg");
  await expect(problemsView).not.toContainText("new.cfg");
  await expect(workbench.languageMode).toHaveText("Properties");
});

test("example lines are tests with gutter icons", async ({ workbench }) => {
  const getIcons = (state: string) =>
    workbench.editor.locator(`.testing-run-glyph.codicon-testing-${state}-icon`);
  await workbench.openGrammar(
    "owls.cfg",
    "#> owls hoot\n#> mice hoot\nS -> N 'hoot'\nN -> 'owls'\n",
  );
  await expect(getIcons("passed")).toHaveCount(1);
  await expect(getIcons("failed")).toHaveCount(1);

  await workbench.insertText(4, 12, " | 'mice'");
  await expect(getIcons("passed")).toHaveCount(2);

  // A syntax error leaves both examples undecided.
  await workbench.deleteText(4, 3, "->".length);
  await expect(getIcons("skipped")).toHaveCount(2);
  await workbench.page.keyboard.press("Control+Z");
  await expect(getIcons("passed")).toHaveCount(2);

  await workbench.runCommand("Test: Clear All Results");
  await expect(getIcons("passed")).toHaveCount(0);
  await workbench.runCommand("Testing: Focus on Test Explorer View");
  await workbench.runCommand("Test: Run All Tests");
  await expect(workbench.page.locator(".test-explorer .result-summary")).toContainText("2/2");
  await expect(getIcons("passed")).toHaveCount(2);
});

test("the status item shows the analysis, and settings apply immediately", async ({
  workbench,
}) => {
  await workbench.openGrammar("sums.cfg", "E -> E '+' E | 'n'\n");
  await workbench.waitForStatus(/ambiguous/i);
  const warning = workbench.editor.locator(".squiggly-warning").first();
  await expect(warning).toBeVisible();

  workbench.writeSettings({ "skeleta.ambiguity": false });
  await expect(warning).toBeHidden();
  await workbench.waitForStatus(/minimal/i);

  await workbench.openGrammar("orders.cfg");
  await workbench.waitForStatus("Review");
  workbench.writeSettings({ "skeleta.budget": 1e-6 });
  await workbench.waitForStatus("Raise the Budget");
});

test("the server restarts when skeleta.path changes and after a crash", async ({ workbench }) => {
  await workbench.openGrammar("json.cfg");
  workbench.writeSettings({
    "skeleta.path": workbench.writeFile("other", "#!/bin/sh\necho other 1.0\n"),
  });
  await workbench.waitForNotification("is not skeleta");
  await expect(workbench.codeLens).toBeHidden();

  const wrapperScript = [
    "#!/bin/sh",
    '[ "$1" = serve ] && echo $$ > "$0.pid"',
    `exec "${SKELETA_EXECUTABLE}" "$@"`,
  ].join("\n");
  workbench.writeSettings({ "skeleta.path": workbench.writeFile("wrapper", wrapperScript) });
  await expect(workbench.codeLens).toBeVisible();
  const firstProcessId = workbench.readFile("wrapper.pid");
  process.kill(Number(firstProcessId), "SIGKILL");
  await expect.poll(() => workbench.readFile("wrapper.pid")).not.toBe(firstProcessId);
  await workbench.insertText(1, 1, "Value -> Missing\n");
  await expect(workbench.editor.locator(".squiggly-error").first()).toBeVisible();
});
