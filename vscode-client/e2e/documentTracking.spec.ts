/** Each panel shows which file and version it is about, and acts on that one, once. */

import { expect, type FrameLocator, type Locator } from "@playwright/test";
import { test } from "./support/fixtures.ts";
import { readSample } from "./support/programs.ts";
import type { Workbench } from "./support/workbench.ts";

const OWL_GRAMMAR = "S -> N V\nN -> 'owls'\nV -> 'hoot'\n";
const REDUCIBLE_GRAMMAR = "S -> A 'x' | B 'y'\nA -> 'a'\nB -> 'a'\n";
const MINIMAL_GRAMMAR = "S -> A 'x' | A 'y'\nA -> 'a'\n";

async function expectDocumentLabel(workbench: Workbench, relativePath: string, version: string) {
  await expect(workbench.webview.locator(".document-version")).toHaveText(
    `${workbench.getDisplayPath(relativePath)} · ${version}`,
  );
}

function getButton(webview: FrameLocator, name: string): Locator {
  return webview.getByRole("button", { name });
}

async function renameFile(workbench: Workbench, oldName: string, newName: string) {
  await workbench.getExplorerItem(oldName).click();
  await workbench.page.keyboard.press("F2");
  await workbench.page.locator(".explorer-folders-view input").fill(newName);
  await workbench.page.keyboard.press("Enter");
  await expect(workbench.getExplorerItem(newName)).toBeVisible();
}

test.describe("the preview", () => {
  test("follows a .cfg file that is clicked in the Explorer", async ({ workbench }) => {
    workbench.writeFile("orders.cfg", readSample("orders.cfg"));
    await workbench.openGrammar("english.cfg");
    const preview = await workbench.openPreview();
    await expectDocumentLabel(workbench, "english.cfg", "version 1, saved");

    await workbench.getExplorerItem("orders.cfg").click();
    await expectDocumentLabel(workbench, "orders.cfg", "version 1, saved");
    await expect(workbench.getTab("Parses: orders.cfg")).toBeVisible();
    await preview.getByLabel("Sentence").fill("cancel the muffin");
    await expect(preview.getByRole("status")).toHaveText("1 tree");
    await getButton(preview, "Save as Example").click();

    await expectDocumentLabel(workbench, "orders.cfg", "version 2, unsaved");
    expect(await workbench.saveFile("orders.cfg")).toContain("\n#> 1 : cancel the muffin\n");
    await expectDocumentLabel(workbench, "orders.cfg", "version 2, saved");
    expect(workbench.readFile("english.cfg")).toBe(readSample("english.cfg"));
  });

  test("follows a grammar that is closed and reopened", async ({ workbench }) => {
    // A second tab keeps the first editor group open.
    await workbench.openFile("notes.txt", "");
    await workbench.openGrammar("owls.cfg", OWL_GRAMMAR);
    const preview = await workbench.openPreview("owl hoot");
    await expect(preview.getByRole("status")).toHaveText("No parse");

    await workbench.closeTab("owls.cfg");
    await expect(preview.getByRole("alert")).toHaveText(
      "owls.cfg is closed. Reopen it, or open another grammar.",
    );
    await expect(getButton(preview, "Save as Example")).toBeDisabled();

    await workbench.openFile("owls.cfg");
    await expect(preview.getByRole("status")).toHaveText("No parse");
    await workbench.deleteText(2, 10, "s".length);
    await expect(preview.getByRole("status")).toHaveText("1 tree");
    await expectDocumentLabel(workbench, "owls.cfg", "version 2, unsaved");
  });

  test("shows a hidden grammar before it saves one example into it", async ({ workbench }) => {
    await workbench.openGrammar("owls.cfg", `#> 0 : hoot\n${OWL_GRAMMAR}`);
    const preview = await workbench.openPreview("owls hoot");
    await preview.getByLabel("Follow the cursor").click();
    await workbench.openGrammar("mice.cfg", "S -> 'mice'\n");
    await expectDocumentLabel(workbench, "owls.cfg", "version 1, saved");

    await getButton(preview, "Save as Example").dblclick();
    await expect(workbench.getLine("#> 1 : owls hoot")).toBeVisible();
    expect(await workbench.saveFile("owls.cfg")).toBe(
      `#> 0 : hoot\n#> 1 : owls hoot\n${OWL_GRAMMAR}`,
    );
    expect(workbench.readFile("mice.cfg")).toBe("S -> 'mice'\n");
  });

  test("follows a file that its grammar imports", async ({ workbench }) => {
    workbench.writeFile("nouns.lark", 'noun: "owls"\n');
    await workbench.openGrammar("main.lark", "start: noun\n%import .nouns.noun\n");
    const preview = await workbench.openPreview("owl");
    await expect(preview.getByRole("status")).toHaveText("No parse");
    await preview.getByLabel("Follow the cursor").click();

    await workbench.openFile("nouns.lark");
    await workbench.deleteText(1, 11, "s".length);
    await workbench.saveFile("nouns.lark");
    await expect(preview.getByRole("status")).toHaveText("1 tree");
    await expectDocumentLabel(workbench, "main.lark", "version 1, saved");
  });

  test("distinguishes two files of the same name", async ({ workbench }) => {
    await workbench.openGrammar("old/owls.cfg", "S -> 'owls'\n");
    const preview = await workbench.openPreview("owls hoot");
    await expectDocumentLabel(workbench, "old/owls.cfg", "version 1, saved");
    await expect(preview.getByRole("status")).toHaveText("No parse");

    await workbench.openFile("new/owls.cfg", OWL_GRAMMAR);
    await expectDocumentLabel(workbench, "new/owls.cfg", "version 1, saved");
    await expect(preview.getByRole("status")).toHaveText("1 tree");
  });
});

test.describe("the review", () => {
  const repeatedClicks = {
    "a double-click": (button: Locator) => button.dblclick(),
    // Like two presses of Enter, these events have no click count.
    "two immediate activations": (button: Locator) =>
      button.evaluate((element: HTMLElement) => {
        element.click();
        element.click();
      }),
  };
  for (const [name, clickTwice] of Object.entries(repeatedClicks)) {
    test(`applies once, without an error, after ${name}`, async ({ workbench }) => {
      await workbench.openGrammar("pairs.cfg", REDUCIBLE_GRAMMAR);
      await clickTwice(getButton(await workbench.openReview(), "Apply"));
      await workbench.waitUntilReviewCloses();
      expect(await workbench.saveFile("pairs.cfg")).toBe(MINIMAL_GRAMMAR);
      const notificationCenter = await workbench.openNotificationCenter();
      await expect(notificationCenter).toHaveText(/^No new notifications/i);
    });
  }

  test("follows a grammar that is closed and reopened", async ({ workbench }) => {
    await workbench.openGrammar("pairs.cfg", REDUCIBLE_GRAMMAR);
    const review = await workbench.openReview();
    await workbench.closeTab("pairs.cfg");
    await workbench.openFile("pairs.cfg");

    await workbench.insertText(3, 1, "#");
    await expect(review.getByRole("alert")).toContainText("pairs.cfg has changed");
    await workbench.page.keyboard.press("Control+Z");
    await expectDocumentLabel(workbench, "pairs.cfg", "version 3, saved");
    await getButton(review, "Apply").click();
    await workbench.waitUntilReviewCloses();
    expect(await workbench.saveFile("pairs.cfg")).toBe(MINIMAL_GRAMMAR);
  });

  test("does not apply to a file that changed on disk while it was closed", async ({
    workbench,
  }) => {
    await workbench.openGrammar("pairs.cfg", REDUCIBLE_GRAMMAR);
    const review = await workbench.openReview();
    await workbench.closeTab("pairs.cfg");
    workbench.writeFile("pairs.cfg", `# A new first line\n${REDUCIBLE_GRAMMAR}`);

    await getButton(review, "Apply").click();
    await getButton(review, "Minimize Again").click();
    await getButton(review, "Apply").click();
    await workbench.waitUntilReviewCloses();
    expect(await workbench.saveFile("pairs.cfg")).toBe(`# A new first line\n${MINIMAL_GRAMMAR}`);
  });

  test("applies to its renamed file while another grammar is active", async ({ workbench }) => {
    await workbench.openGrammar("pairs.cfg", REDUCIBLE_GRAMMAR);
    const review = await workbench.openReview();
    await renameFile(workbench, "pairs.cfg", "renamed.cfg");
    await workbench.openGrammar("copy.cfg", REDUCIBLE_GRAMMAR);
    await expectDocumentLabel(workbench, "renamed.cfg", "version 1, saved");

    await getButton(review, "Apply").click();
    await workbench.waitUntilReviewCloses();
    expect(await workbench.saveFile("renamed.cfg")).toBe(MINIMAL_GRAMMAR);
    expect(workbench.readFile("copy.cfg")).toBe(REDUCIBLE_GRAMMAR);
  });
});
