/** The commands that have no panel. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

const OWL_GRAMMAR = "S -> 'owls' V\nV -> 'hoot'\n";

/** Grammars in 8-bit encodings. Each character of these strings stands for one byte. */
const LATIN_1_GRAMMAR = Buffer.from("S -> 'caf\xe9' | 'th\xe9'\n", "latin1");
const WINDOWS_1251_GRAMMAR = Buffer.from(
  "S -> '\xf1\xee\xe2\xe0' | '\xec\xfb\xf8\xfc'\n",
  "latin1",
);

test("Compare with HEAD reports an unsaved change with a distinguishing sentence", async ({
  workbench,
}) => {
  await workbench.openGrammar("owls.cfg", OWL_GRAMMAR);
  workbench.commitFiles();
  await workbench.deleteText(1, 10, "s".length);
  await workbench.runCommand("Skeleta: Compare Grammar with HEAD");
  const { webview } = workbench;
  const added = webview.getByRole("region", { name: "Only the editor's text accepts" });
  await expect(added.locator("details[open] summary")).toHaveText("owl hoot");
  await expect(webview.locator(".document-version")).toContainText("version 2");
});

// With the default `files.encoding`, utf8, VS Code decodes each non-ASCII byte as U+FFFD.
for (const [name, content, editorEncoding, expectedTerminal] of [
  ["Latin-1", LATIN_1_GRAMMAR, "utf8", "caf\ufffd"],
  ["Latin-1", LATIN_1_GRAMMAR, "iso88591", "café"],
  ["Windows-1251", WINDOWS_1251_GRAMMAR, "utf8", "\ufffd"],
  ["Windows-1251", WINDOWS_1251_GRAMMAR, "windows1251", "сова"],
] as const) {
  test(`Compare with HEAD finds no difference in an unchanged ${name} file opened as ${editorEncoding}`, async ({
    workbench,
  }) => {
    workbench.writeFile("legacy.cfg", content);
    workbench.commitFiles();
    workbench.writeSettings({ "files.encoding": editorEncoding });
    await workbench.openGrammar("legacy.cfg", content);
    await expect(workbench.getLine(expectedTerminal)).toBeVisible();
    await workbench.runCommand("Skeleta: Compare Grammar with HEAD");
    await expect(workbench.webview.getByRole("status")).toContainText(/same/);
    await expect(workbench.webview.getByRole("status")).not.toContainText("different");
  });
}

test("Compare with HEAD names a file that is not in the commit", async ({ workbench }) => {
  workbench.writeFile("other.cfg", OWL_GRAMMAR);
  workbench.commitFiles();
  await workbench.openGrammar("owls.cfg", OWL_GRAMMAR);
  await workbench.runCommand("Skeleta: Compare Grammar with HEAD");
  await workbench.waitForNotification(
    "Cannot read owls.cfg at HEAD: the file is not committed there",
  );
});

test("Format Document names the syntax error that prevents it", async ({ workbench }) => {
  await workbench.openGrammar("owls.cfg", "S   ->   'owls' V\nV -> 'hoot'\nV 'hunt'\n");
  await workbench.runCommand("Format Document");
  await workbench.waitForNotification("Cannot format the grammar: syntax error in line 3:");
  await expect(workbench.getTab("owls.cfg")).not.toContainClass("dirty");
});

test("Generate Sentences works after Restart Server, and Show Log opens the log", async ({
  workbench,
}) => {
  await workbench.openGrammar("owls.cfg", "S -> 'owls' V\nV -> 'hoot' | 'hunt'\n");
  await workbench.runCommand("Skeleta: Restart Server");
  await workbench.runCommand("Skeleta: Generate Sentences…");
  await workbench.pickItem("Shortest first");
  await expect(workbench.reportLines.locator(".view-line")).toHaveText([
    /owls\shoot/,
    /owls\shunt/,
  ]);

  await workbench.runCommand("Skeleta: Show Log");
  await expect(workbench.page.locator(".part.panel .view-lines")).toContainText("[info]");
});

test("the walkthrough opens a sample in the preview", async ({ workbench }) => {
  const { page } = workbench;
  await workbench.runCommand("Welcome: Open Walkthrough...");
  await workbench.pickItem("Get Started with Skeleta");
  await page.getByText("See how a sentence parses").click();
  await page.locator(".getting-started-step.expanded").getByText("Try It on a Sample").click();
  await expect(page.locator(".tab", { hasText: "Parses:" })).toBeVisible();
  await expect(workbench.webview.getByRole("status")).toContainText("2 trees");
});
