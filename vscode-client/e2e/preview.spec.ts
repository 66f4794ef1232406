/** The content of the parse preview, and its Save as Example button. */

import { existsSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

const OWL_GRAMMAR = "S -> N V\nN -> 'owls'\nV -> 'hoot'\n";

test("the preview pages, compares, traces and exports trees, and reveals their rules", async ({
  workbench,
}) => {
  await workbench.openGrammar("astronomer.pcfg");
  await workbench.moveCursor(4, 12);
  const preview = await workbench.openPreview();
  await expect(preview.getByRole("status")).toContainText("2 trees");

  await test.step("paging", async () => {
    await expect(preview.getByRole("region", { name: "Tree 1" })).toContainText("0.000334884375");
    await preview.getByRole("button", { name: "Next tree" }).click();
    await expect(preview.getByRole("region", { name: "Tree 2" })).toContainText("0.00022325625");
    await expect(preview.getByRole("button", { name: "Next tree" })).toBeDisabled();
  });

  await test.step("revealing a node's rule with the mouse and the keyboard", async () => {
    await preview.getByRole("link", { name: "PP -> Prep NP" }).click();
    await expect(workbench.cursorLineNumber).toHaveText("12");
    await workbench.page.keyboard.press("ArrowRight");
    await workbench.page.keyboard.press("Enter");
    await expect(workbench.cursorLineNumber).toHaveText("17");
  });

  await test.step("exporting", async () => {
    await preview.getByRole("button", { name: "Export SVG" }).click();
    const dialog = workbench.page.locator(".quick-input-widget");
    await expect(dialog.locator("input").first()).toHaveValue(/parse-2\.svg$/);
    await dialog.getByRole("button", { name: "OK" }).click();
    await expect
      .poll(
        () => existsSync(`${workbench.directory}/parse-2.svg`) && workbench.readFile("parse-2.svg"),
      )
      .toMatch(/^<svg.*telescope.*<\/svg>$/);
  });

  await test.step("comparing", async () => {
    await preview.getByLabel("Compare two").click();
    await expect(preview.locator(".tree:has(.differs)")).toHaveCount(2);
    await expect(preview.locator(".tree-differences")).toContainText("with telescope");
  });

  await test.step("tracing", async () => {
    await preview.getByRole("button", { name: "Top-down trace" }).click();
    await preview.getByRole("button", { name: "Next step" }).click();
    await expect(preview.getByRole("status")).toContainText("Step 2 of");
    await preview.getByRole("slider").press("End");
    await expect(preview.locator('[aria-current="true"]')).toContainText("accept");
    await expect(preview.locator(".token-list .consumed")).toHaveCount(6);
  });
});

test("the preview follows the cursor, the typed sentence and unsaved edits", async ({
  workbench,
}) => {
  await workbench.openGrammar("astronomer.pcfg");
  const preview = await workbench.openPreview();
  const sentenceField = preview.getByLabel("Sentence");

  await test.step("the cursor", async () => {
    await workbench.moveCursor(7, 8);
    await expect(sentenceField).toHaveValue("an astronomer with telescope");
    await expect(preview.getByRole("status")).toContainText("1 tree");
    await preview.getByRole("button", { name: "NP ×" }).click();
    await expect(preview.getByRole("status")).toHaveText("No parse");
  });

  await test.step("a rejected sentence", async () => {
    await sentenceField.fill("I saw an owl");
    await expect(preview.locator(".token-list .rejected")).toHaveText("owl");
    await expect(preview.locator(".failure-message")).toContainText("owl");
    await expect(preview.locator(".tree svg")).toBeVisible();
  });

  await test.step("an unsaved edit", async () => {
    await workbench.insertText(14, 11, "0.1] | 'owl' [");
    await expect(preview.getByRole("status")).toContainText("1 tree");
  });

  await test.step("Save as Example", async () => {
    await preview.getByRole("button", { name: "Save as Example" }).click();
    await expect(workbench.getLine("I saw an owl")).toBeVisible();
    expect(await workbench.saveFile("astronomer.pcfg")).toContain("\n#> 1 : I saw an owl\n");
  });
});

test("a syntax error makes the result undecided, and it cannot be saved", async ({ workbench }) => {
  await workbench.openGrammar("owls.cfg", OWL_GRAMMAR);
  const preview = await workbench.openPreview("owls hoot");
  await expect(preview.getByRole("status")).toHaveText("1 tree");

  await workbench.deleteText(3, 3, "->".length);
  await expect(preview.getByRole("status")).toHaveText("Undecided");
  await expect(preview.getByRole("alert")).toContainText(
    "The grammar is incomplete: syntax error in line 3:",
  );
  await expect(preview.getByRole("button", { name: "Save as Example" })).toBeDisabled();

  await workbench.moveCursor(1);
  await preview.getByRole("alert").getByRole("button").click();
  await expect(workbench.cursorLineNumber).toHaveText("3");
  await workbench.page.keyboard.press("Control+Z");
  await expect(preview.getByRole("status")).toHaveText("1 tree");
});

test("saving an example again updates its line", async ({ workbench }) => {
  await workbench.openGrammar("owls.cfg", `#> owls hoot\n${OWL_GRAMMAR}`);
  const preview = await workbench.openPreview("mice hoot");
  const saveButton = preview.getByRole("button", { name: "Save as Example" });
  const versionLabel = preview.locator(".document-version");
  await expect(preview.getByRole("status")).toHaveText("No parse");

  await test.step("a rejected sentence asks whether it should parse", async () => {
    await saveButton.click();
    await preview.getByRole("button", { name: "No", exact: true }).click();
    await expect(workbench.getLine("mice hoot")).toContainText("#> 0 : mice hoot");
    await expect(versionLabel).toContainText("version 2");
    await saveButton.click();
    await preview.getByRole("button", { name: "Yes" }).click();
    await expect(workbench.getLine("mice hoot")).toContainText("#> mice hoot");
  });

  await test.step("after the grammar is fixed", async () => {
    await workbench.insertText(4, 12, " | 'mice'");
    await expect(preview.getByRole("status")).toHaveText("1 tree");
    await saveButton.click();
    await expect(workbench.getLine("mice hoot")).toContainText("#> 1 : mice hoot");
  });

  await test.step("without a change", async () => {
    await saveButton.click();
    await workbench.waitForNotification("owls.cfg already has this example.");
  });

  expect(await workbench.saveFile("owls.cfg")).toBe(
    "#> owls hoot\n#> 1 : mice hoot\nS -> N V\nN -> 'owls' | 'mice'\nV -> 'hoot'\n",
  );
});

test("a comparison ends when the ambiguity is removed", async ({ workbench }) => {
  await workbench.openGrammar("sums.cfg", "E -> E '+' E | T\nT -> 'n'\n");
  const preview = await workbench.openPreview("n + n + n");
  await expect(preview.getByRole("status")).toHaveText("2 trees");
  await preview.getByLabel("Compare two").click();
  await expect(preview.locator(".tree")).toHaveCount(2);

  await workbench.moveCursor(1, 12);
  await workbench.page.keyboard.press("Shift+ArrowRight");
  await workbench.page.keyboard.insertText("T");
  await expect(preview.getByRole("status")).toHaveText("1 tree");
  await expect(preview.locator(".tree")).toHaveCount(1);
  await expect(preview.getByLabel("Compare two")).toBeHidden();
});
