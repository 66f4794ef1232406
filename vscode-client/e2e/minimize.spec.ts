/** Minimization through code actions and through the review. */

import { existsSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";
import { readSample } from "./support/programs.ts";

const C_GRAMMAR_PATH = `${process.env.SKELETA_CORPUS ?? ""}/benchmark/real-c.cfg`;
const ORDERS_TEXT = readSample("orders.cfg");

/** The corpus's C grammar if it is available, with its nonterminal counts. */
const LARGE_GRAMMAR = existsSync(C_GRAMMAR_PATH)
  ? { text: readFileSync(C_GRAMMAR_PATH, "utf8"), originalCount: 122, minimalCount: 86 }
  : { text: ORDERS_TEXT, originalCount: 24, minimalCount: 13 };

function countNonterminals(text: string): number {
  return new Set(text.match(/^[^\s#]+(?= *->)/gm)).size;
}

test("after a save, the lightbulb gives the minimal grammar", async ({ workbench }) => {
  const { text, originalCount, minimalCount } = LARGE_GRAMMAR;
  expect(countNonterminals(text)).toBe(originalCount);
  await workbench.openGrammar("large.cfg", text);
  await workbench.insertText(1, 1, "# Edited\n");
  await workbench.saveFile("large.cfg");

  await workbench.waitForStatus(new RegExp(`\\b${minimalCount}\\b`));
  await workbench.moveCursor(text.split("\n").findIndex((line) => /^(AUTO|Cup) /.test(line)) + 2);
  await workbench.applyCodeAction(/(whole|entire) grammar/i);

  expect(countNonterminals(await workbench.saveFile("large.cfg"))).toBe(minimalCount);
  await workbench.waitForStatus(/minimal/i);
});

test("the code lens follows the fix of a hint in an untitled sample", async ({ workbench }) => {
  await workbench.runCommand("Skeleta: Open a Sample Grammar…");
  await workbench.pickItem("orders.cfg");
  await expect(workbench.codeLens).toHaveText(/^24\snonterminals.*reduced\sto\s13\s/);
  await workbench.revealDiagnostic("reducible");
  await workbench.applyCodeAction(/^Replace/);

  await expect(workbench.codeLens).toHaveText(/^15\snonterminals.*reduced\sto\s13\s/);
});

test("the review shows the diff, steps and bound, and applies as one undo step", async ({
  workbench,
}) => {
  const { page } = workbench;
  await workbench.openGrammar("orders.cfg");
  const review = await workbench.openReview();
  await expect(page.locator(".monaco-diff-editor .line-delete").first()).toBeVisible();
  await expect(review.getByText("24 → 13")).toBeVisible();
  await expect(review.locator(".lower-bound")).toHaveText(
    "Minimal: no structurally equivalent grammar has fewer than 13 nonterminals.",
  );
  await review.getByRole("button", { name: /Cup/ }).first().click();
  await expect(
    page.locator(".original-in-monaco-diff-editor .selected-text").first(),
  ).toBeAttached();
  expect(workbench.readFile("orders.cfg")).toBe(ORDERS_TEXT);

  await review.getByRole("button", { name: "Apply" }).click();
  await workbench.waitUntilReviewCloses();
  expect(countNonterminals(await workbench.saveFile("orders.cfg"))).toBe(13);
  await workbench.moveCursor(1);
  await page.keyboard.press("Control+Z");
  expect(await workbench.saveFile("orders.cfg")).toBe(ORDERS_TEXT);
});

test("the review applies the selected steps under the chosen names", async ({ workbench }) => {
  const diffEditor = workbench.page.locator(".modified-in-monaco-diff-editor");
  await workbench.openGrammar("orders.cfg");
  const review = await workbench.openReview();
  const getCheckbox = (id: number) => review.getByRole("checkbox", { name: `Step ${id}` });

  await getCheckbox(3).uncheck();
  await expect(getCheckbox(8)).not.toBeChecked();
  await expect(review.getByText("24 → 19")).toBeVisible();
  await review.getByRole("button", { name: /Request/ }).click();
  await expect(review.getByRole("group", { name: "Changes of step 9" })).toContainText(
    "- Utterance -> Command",
  );

  const nameField = review.getByRole("textbox", { name: "Name for step 9" });
  await nameField.fill("Request");
  await expect(review.getByRole("alert")).toContainText("other skeletons");
  await expect(review.getByRole("button", { name: "Apply" })).toBeDisabled();
  await nameField.fill("Order");
  await expect(diffEditor.getByText(/^Order$/).first()).toBeVisible();
  await review.getByRole("button", { name: "Apply" }).click();
  await workbench.waitUntilReviewCloses();
  const text = await workbench.saveFile("orders.cfg");
  expect(text).toContain("Utterance -> Order\n");
  expect(countNonterminals(text)).toBe(19);
});

test("a stale suggestion cannot be applied", async ({ workbench }) => {
  await workbench.openGrammar("orders.cfg");
  const review = await workbench.openReview();
  const applyButton = review.getByRole("button", { name: "Apply" });

  await workbench.openFile("orders.cfg");
  await workbench.insertText(10, 1, "#> 2 : tea\nUtterance -> Drink | Beverage\n");
  await expect(review.getByRole("alert")).toContainText("orders.cfg has changed");
  await expect(applyButton).toBeHidden();

  await review.getByRole("button", { name: "Minimize Again" }).click();
  await expect(review.getByRole("note")).toContainText(/example/i);
  await applyButton.click();
  await workbench.waitUntilReviewCloses();
  const text = await workbench.saveFile("orders.cfg");
  expect(text).toContain("#> 1 : tea\n");
  expect(countNonterminals(text)).toBe(13);
});
