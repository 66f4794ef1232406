/** Learn a Grammar from Examples. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

const EXAMPLES = "((the owl) hoots)\n((the mouse) sleeps)\n";

/** The sentences of the grammar that the test teaches. */
const SENTENCE = /^\(\(the (owl|mouse)\) (hoots|sleeps)\)$/;

test("a person teaches a grammar, with undo, a stop and a name", async ({
  workbench,
}, testInfo) => {
  const quickPick = workbench.page.locator(".quick-input-widget");
  const title = quickPick.locator(".quick-input-title");
  const clickButton = (name: string) => quickPick.getByRole("button", { name }).click();
  const countSteps = () =>
    (JSON.parse(workbench.readFile("owls.txt.answers.json")) as { steps: [] }).steps.length;

  /** Ticks the phrases that give a sentence of the grammar, and waits for the next question. */
  const answerQuestion = async () => {
    const previousTitle = await title.innerText();
    const placeholder = await quickPick.locator("input[placeholder]").getAttribute("placeholder");
    const context = /^Structure: (.*)/.exec(placeholder ?? "")?.[1] ?? "___";
    for (const row of await quickPick.locator(".monaco-list-row").all()) {
      const phrase = /\(.*\)|\w+$/.exec((await row.innerText()).trim())?.[0] ?? "";
      if (SENTENCE.test(context.replace("___", phrase))) await row.click();
    }
    await workbench.page.screenshot({ path: testInfo.outputPath("question.png") });
    await clickButton("OK");
    await expect(title).not.toHaveText(previousTitle);
    await expect(title).toBeVisible();
  };

  await workbench.openFile("owls.txt", EXAMPLES);
  await workbench.runCommand("Skeleta: Learn a Grammar from Examples");
  await expect(title).toHaveText("Which of these are complete sentences?");
  await answerQuestion();
  await clickButton("Undo the Last Answer");
  await expect(title).toHaveText("Which of these are complete sentences?");
  expect(countSteps()).toBe(0);
  await answerQuestion();

  const secondTitle = await title.innerText();
  await clickButton("Stop and Open the Grammar");
  await expect(workbench.getTab("owls.cfg")).toBeVisible();
  await expect(workbench.reportLines).toContainText(/is\sprovisional/);
  await workbench.runCommand("View: Revert and Close Editor");
  await workbench.openFile("owls.txt");
  await workbench.runCommand("Skeleta: Learn a Grammar from Examples");
  await expect(title).toHaveText(secondTitle);

  while (!(await title.innerText()).includes("grammar")) await answerQuestion();
  await clickButton("Name a Nonterminal");
  await workbench.pickItem("TheOwl");
  await expect(title).toHaveText("New name");
  await quickPick.locator("input[type=text]").fill("NP");
  await workbench.page.keyboard.press("Enter");
  await expect(workbench.reportLines).toContainText(/NP\s->\s'the'\s'owl'/);
  await workbench.page.screenshot({ path: testInfo.outputPath("review.png") });
  await clickButton("OK");

  await expect(workbench.reportLines).toContainText(/This\sgrammar\sagrees\swith\s\d+\sanswers/);
  await expect(workbench.reportLines).toContainText(/#>\sthe\smouse\ssleeps/);
  await expect(workbench.reportLines).toContainText(/S\s->\sNP\s'hoots'\s\|\sNP\s'sleeps'/);
  await expect(workbench.page.locator(".codelens-decoration", { hasText: /\w/ })).not.toHaveCount(
    0,
  );
  await workbench.page.screenshot({ path: testInfo.outputPath("result.png") });
});
