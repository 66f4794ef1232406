/** Parse tree images in hovers. */

import { expect, type Locator } from "@playwright/test";
import { test } from "./support/fixtures.ts";

async function readSvgImages(hover: Locator): Promise<string[]> {
  const images = await hover.locator("img").all();
  const dataUris = await Promise.all(images.map((image) => image.getAttribute("src")));
  return dataUris.map((uri) => Buffer.from(uri?.split(",")[1] ?? "", "base64").toString());
}

test("an example's hover shows its trees and probabilities in the color theme", async ({
  workbench,
}) => {
  await workbench.openGrammar("astronomer.pcfg");
  await workbench.moveCursor(4, 12);
  const hover = await workbench.waitForHover("Tree 1");
  const images = hover.locator("img");
  await expect(hover).toContainText(/Tree 1\D+0\.000334884375.*Tree 2\D+0\.00022325625/s);
  const text = await hover.innerText();
  for (const probability of ["0.000558140625", "0.000334884375", "0.00022325625"]) {
    expect(text.split(probability)).toHaveLength(2);
  }
  await expect(images).toHaveCount(2);
  await expect(images.first()).toHaveJSProperty("complete", true);
  await expect(images.first()).not.toHaveJSProperty("naturalWidth", 0);
  await expect(images.last()).toBeInViewport({ ratio: 0.9 });
  for (const svg of await readSvgImages(hover)) {
    expect(svg).toMatch(/fill="#ffffff".*class="node differs".*telescope/);
  }

  workbench.writeSettings({ "workbench.colorTheme": "Default High Contrast", "skeleta.trees": 1 });
  await expect(workbench.page.locator(".monaco-workbench.hc-black")).toBeVisible();
  await expect
    .poll(async () => readSvgImages(await workbench.waitForHover("Tree 1")))
    .toEqual([expect.stringContaining('fill="#000000"')]);
});

test("a large tree is collapsed to fit the hover, and links to the preview", async ({
  workbench,
}) => {
  const sentence = Array<string>(31).fill("owls").join(" and ");
  await workbench.openGrammar("list.cfg", `#> ${sentence}\nS -> N | N 'and' S\nN -> 'owls'\n`);
  await workbench.moveCursor(1, 6);
  const hover = await workbench.waitForHover(/preview/i);
  const imageBox = await hover.locator("img").boundingBox();
  const hoverBox = await hover.boundingBox();
  expect(imageBox?.width).toBeLessThanOrEqual(hoverBox?.width ?? 0);

  await hover
    .getByRole("link", { name: /preview/i })
    .first()
    .click();
  await expect(workbench.webview.locator(".tree text", { hasText: "owls" })).toHaveCount(31);
});

test("both trees of an ambiguity are in view, also in a narrow window", async ({ workbench }) => {
  await workbench.openGrammar("english.cfg");
  const viewport = workbench.page.viewportSize() ?? { width: 1280, height: 800 };
  try {
    for (const width of [viewport.width, 700]) {
      await workbench.page.setViewportSize({ ...viewport, width });
      await workbench.moveCursor(16, 38);
      const images = (await workbench.waitForHover("Tree 2")).locator("img");
      await expect(images.nth(0)).toBeInViewport({ ratio: 0.99 });
      await expect(images.nth(1)).toBeInViewport({ ratio: 0.99 });
      await workbench.page.keyboard.press("Escape");
    }
  } finally {
    await workbench.page.setViewportSize(viewport);
  }
});
