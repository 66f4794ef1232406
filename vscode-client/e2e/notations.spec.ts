/** Bison, Lark, GBNF and ABNF files, and a language that another extension defines. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

const BISON_TEXT = `%token NUM
%%
//> NUM + NUM
sum: sum '+' sum { $$ = $1 + $3; /* Adds. */ }
   | NUM ;
`;

test("a Bison conflict is explained, and its fix declares precedence", async ({ workbench }) => {
  await workbench.openFile("sum.y", BISON_TEXT);
  await expect(workbench.languageMode).toHaveText("Bison");
  await expect(workbench.editor.locator(".squiggly-warning")).toBeVisible();
  await workbench.moveCursor(4, 7);
  await workbench.waitForHover("NUM + NUM • + NUM");
  await workbench.page.screenshot({ path: test.info().outputPath("bison.png") });
  await workbench.applyCodeAction(/Declare precedence/);
  await expect(workbench.getLine("%left")).toBeVisible();
  expect(await workbench.saveFile("sum.y")).toBe(BISON_TEXT.replace("%%", "%left '+'\n%%"));
});

const RAW_TEXT_GRAMMARS = [
  ["list.lark", "Lark", 'start: INT ("," INT)* -> items\n%import common.INT\n//> 1,2\n'],
  ["list.gbnf", "GBNF", 'root ::= [0-9]+ ("," [0-9]+)*\n#> 1,2\n'],
  ["list.abnf", "ABNF", 'list = 1*DIGIT *("," 1*DIGIT)\n;> 1,2\n'],
] as const;

for (const [fileName, language, text] of RAW_TEXT_GRAMMARS) {
  test(`the preview parses raw text in ${language}`, async ({ workbench }) => {
    await workbench.openFile(fileName, text);
    await expect(workbench.languageMode).toHaveText(language);
    const preview = await workbench.openPreview("10,25");
    await expect(preview.locator("body")).toContainText("1 tree");
    await workbench.page.screenshot({ path: test.info().outputPath(`${language}.png`) });
  });
}

test("a file that has another language is still analyzed", async ({ workbench }) => {
  workbench.writeSettings({ "files.associations": { "*.yy": "cpp" } });
  await workbench.openFile("sum.yy", BISON_TEXT);
  await expect(workbench.languageMode).toHaveText("C++");
  await expect(workbench.editor.locator(".squiggly-warning")).toBeVisible();
});
