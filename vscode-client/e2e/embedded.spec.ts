/** Grammars in Python files and notebook cells. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";
import { WAIT_TIMEOUT_MS } from "./support/workbench.ts";

const TEXT_CELL = `text = """
#> owls hoot
S -> Nuon Verb
Noun -> 'owls'
Verb -> 'hoot'
"""`;
const CALL_CELL = `import nltk
birds = nltk.CFG.fromstring(text)
cats = nltk.CFG.fromstring("S -> 'cats'")`;

/** The default of `skeleta.preterminalForeground` in a light theme. */
const PRETERMINAL_COLOR = "rgb(38, 127, 153)";

test("a grammar in a Python file is highlighted, fixed, hovered and previewed", async ({
  workbench,
}) => {
  const program = `${TEXT_CELL}\n${CALL_CELL}\n`;
  await workbench.openGrammar("birds.py", program);
  await expect(workbench.languageMode).toHaveText("Python");
  await expect(workbench.getLine("hoot'").getByText("Verb")).toHaveCSS("color", PRETERMINAL_COLOR);
  await workbench.moveCursor(3, 8);
  await workbench.applyCodeAction(/Change `Nuon` to `Noun`/);
  expect(await workbench.saveFile("birds.py")).toBe(program.replace("Nuon", "Noun"));
  await workbench.moveCursor(2, 6);
  await expect((await workbench.waitForHover("1 tree")).locator("img")).toBeVisible();
  const preview = await workbench.openPreview();
  await expect(preview.locator(".tree text", { hasText: "hoot" })).toBeVisible();
});

test("a grammar whose call is in another notebook cell is fixed and hovered", async ({
  workbench,
}) => {
  const { page } = workbench;
  const cells = [TEXT_CELL, CALL_CELL].map((source) => ({
    cell_type: "code",
    execution_count: null,
    metadata: {},
    outputs: [],
    source,
  }));
  const metadata = { language_info: { name: "python" } };
  const notebook = { cells, metadata, nbformat: 4, nbformat_minor: 2 };
  const path = workbench.writeFile("birds.ipynb", JSON.stringify(notebook));
  await page.keyboard.press("F1");
  await workbench.pickItem("birds.ipynb", path);

  const cell = page.locator(".notebookOverlay .monaco-editor", { hasText: "hoot" });
  await expect(cell.locator(".squiggly-error").first()).toBeVisible();
  await expect(cell.getByText("Verb").last()).toHaveCSS("color", PRETERMINAL_COLOR);
  // The page object presses Escape before it opens a popup, which would leave the cell.
  const lines = cell.locator(".view-lines");
  await lines.getByText("Nuon").click();
  const fix = page.locator(".action-widget").getByText("Change `Nuon` to `Noun`");
  // VS Code can cancel a slow request for code actions, and does not repeat it.
  await expect(async () => {
    if (await fix.isHidden()) await page.keyboard.press("Control+.");
    await expect(fix).toBeVisible({ timeout: 5000 });
  }).toPass({ timeout: WAIT_TIMEOUT_MS });
  await page.keyboard.press("Enter");
  await expect(lines).toContainText("1 tree");
  await lines
    .getByText("owls")
    .first()
    .hover({ position: { x: 30, y: 8 } });
  await expect(page.locator(".monaco-hover img")).toBeVisible();
  expect(await workbench.saveFile("birds.ipynb")).toContain("S -> Noun Verb");
});
