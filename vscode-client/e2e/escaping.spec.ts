/** Markup in a grammar is displayed as text. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

const TERMINALS = ["<script>", "</text><b>", "[a](command:x)", "`", "$(bug)"];

test("markup in terminals is escaped in hovers, tests and the preview", async ({ workbench }) => {
  const rhs = TERMINALS.map((terminal) => `'${terminal}'`).join(" ");
  const text = `#> ${TERMINALS.join(" ")}\nS -> A | B\nA -> ${rhs}\nB -> ${rhs}\n`;
  await workbench.openGrammar("markup.cfg", text);

  await test.step("hovers", async () => {
    for (const [line, column] of [
      [1, 5],
      [2, 1],
      [3, 1],
    ] as const) {
      await workbench.moveCursor(line, column);
      const hover = await workbench.waitForHover("[a](command:x)");
      await expect(hover).toContainText("<script>");
      await expect(hover.locator('[data-href^="command:x"], script, b, .codicon-bug')).toHaveCount(
        0,
      );
    }
  });

  await test.step("the Test Explorer", async () => {
    const testExplorer = workbench.page.locator(".test-explorer");
    await workbench.moveCursor(1, 5);
    await workbench.runCommand("Testing: Focus on Test Explorer View");
    await testExplorer.getByText("markup.cfg").click();
    const row = testExplorer.locator(".monaco-list-row", { hasText: "<script>" });
    await expect(row).toContainText("(bug)");
    await expect(row.locator(".codicon-bug")).toHaveCount(0);
  });

  await test.step("the preview", async () => {
    const preview = await workbench.openPreview();
    await expect(preview.locator(".tree text")).toContainText(TERMINALS);
    await preview.getByLabel("Sentence").fill("<img/src=x> <script>");
    await expect(preview.locator(".failure-message")).toContainText("<img/src=x>");
    await expect(preview.locator("body :is(script, img, b, a)")).toHaveCount(0);
  });

  await test.step("the content security policy blocks an inline script", async () => {
    const bodyId = await workbench.webview.locator("body").evaluate((body) => {
      const script = body.ownerDocument.createElement("script");
      script.textContent = "document.body.id = 'executed'";
      body.append(script);
      return body.id;
    });
    expect(bodyId).toBe("");
  });
});
