/** Rule coverage, the comparison panel, and the preview's zoom, LaTeX and restoration. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

const OWL_GRAMMAR = "#> owls hoot\nS -> N V\nN -> 'owls' | 'mice'\nV -> 'hoot'\nV -> 'hunt' N\n";

test("the comparison panel draws both directions, and links to the rules", async ({
  workbench,
}) => {
  workbench.writeFile("owls.cfg", OWL_GRAMMAR);
  workbench.commitFiles();
  await workbench.openGrammar("owls.cfg", OWL_GRAMMAR.replace("'hunt' N", "V 'softly'"));
  await workbench.runCommand("Skeleta: Compare Grammar with HEAD");
  const { webview } = workbench;
  const removed = webview.getByRole("region", { name: "Only HEAD accepts" });
  const added = webview.getByRole("region", { name: "Only the editor's text accepts" });
  await expect(removed.locator("details[open] summary")).toHaveText("owls hunt owls");
  await expect(added.locator("details[open] .marked")).toHaveCount(1);

  await added.getByRole("button", { name: "Line 5" }).first().click();
  await expect(workbench.cursorLineNumber).toHaveText("5");
  await workbench.insertText(5, 1, " ");
  await webview.getByRole("button", { name: "Compare Again" }).click();
  await expect(webview.locator(".document-version")).toContainText("version 2");
  await removed.getByRole("button", { name: "Line 5" }).first().click();
  await expect(workbench.getTab("owls.cfg (HEAD)")).toBeVisible();
});

test("a run with coverage reports the rules that the examples use", async ({ workbench }) => {
  await workbench.openGrammar("owls.cfg", OWL_GRAMMAR);
  await expect(workbench.page.locator(".testing-run-glyph").first()).toBeVisible();
  await workbench.runCommand("Test: Run All Tests with Coverage");
  await expect(workbench.page.locator(".explorer-folders-view")).toContainText("60%");
});

test("the preview fits, zooms and copies a tree, and survives a reload", async ({ workbench }) => {
  const { page } = workbench;
  const sentence = `I saw an astronomer${" with an telescope".repeat(5)}`;
  await workbench.openGrammar("astronomer.pcfg");
  const preview = await workbench.openPreview(sentence);
  await expect(preview.getByRole("status")).toContainText("132 trees");
  const measureOverflow = () =>
    preview.locator(".tree").evaluate((tree) => tree.scrollWidth - tree.clientWidth);
  expect(await measureOverflow()).toBe(0);
  await preview.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(measureOverflow).toBeGreaterThan(0);
  await preview.getByRole("button", { name: "Fit" }).click();
  await expect.poll(measureOverflow).toBe(0);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await preview.getByRole("button", { name: "Copy as LaTeX" }).click();
  await expect.poll(() => page.evaluate("navigator.clipboard.readText()")).toMatch(/^\\begin/);

  await preview.getByLabel("Compare two").click();
  await expect(preview.locator(".tree")).toHaveCount(2);
  await Promise.all([page.waitForEvent("load"), workbench.runCommand("Developer: Reload Window")]);
  await expect(preview.getByLabel("Sentence")).toHaveValue(sentence);
  await expect(preview.locator(".tree")).toHaveCount(2);
});
