/** Comments, snippets and completion. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

// "i" is a prefix of the terminal "in" and of the snippet "ignore".
const GRAMMAR_TEXT = "S -> 'the' 'ibis' | 'the' 'owl' 'in' S\n";

test("Toggle Line Comment works, and a snippet expands at the start of a line", async ({
  workbench,
}) => {
  const { page } = workbench;
  await workbench.openGrammar("owls.cfg", "S -> 'owls'\nS -> 'mice'\n");
  await workbench.moveCursor(2);
  await page.keyboard.press("Control+/");
  await workbench.moveCursor(3);
  await page.keyboard.type("star");
  await expect(page.locator(".suggest-widget .monaco-list-row.focused")).toContainText("start");
  await page.keyboard.press("Tab");
  await expect(workbench.getLine("%start")).toBeVisible();
  expect(await workbench.saveFile("owls.cfg")).toBe("S -> 'owls'\n# S -> 'mice'\n%start S");
});

test("Tab in an example line completes a terminal, not a snippet", async ({ workbench }) => {
  const { page } = workbench;
  await workbench.openGrammar("birds.cfg", GRAMMAR_TEXT);
  await workbench.insertText(2, 1, "#> the ");
  await page.keyboard.type("i");
  await expect(page.locator(".suggest-widget.visible .label-name")).toHaveText(["ibis"]);
  await page.keyboard.press("Tab");
  expect(await workbench.saveFile("birds.cfg")).toBe(`${GRAMMAR_TEXT}#> the ibis`);
});

test("a comment has no suggestions", async ({ workbench }) => {
  const { page } = workbench;
  await workbench.openGrammar("birds.cfg", GRAMMAR_TEXT);
  await workbench.insertText(2, 1, "# A rule");
  await page.keyboard.press("Control+Space");
  await expect(page.locator(".suggest-widget.visible .message")).toHaveText("No suggestions.");
});
