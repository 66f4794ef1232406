/** Feature grammars. */

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

const GRAMMAR = String.raw`#> these owl hoot
% start S
S[SEM=<?v(?np)>] -> NP[NUM=?n, SEM=?np] V[NUM=?n, SEM=?v]
NP[NUM=?n, SEM=?s] -> Det[NUM=?n] N[NUM=?n, SEM=?s]
Det[NUM=pl] -> 'these'
N[NUM=sg, SEM=<owl>] -> 'owl'
N[NUM=pl, SEM=<owls>] -> 'owls'
V[NUM=pl, +FIN, SEM=<\x.hoot(x)>] -> 'hoot'
`;

test("a feature clash is explained, links to its rules, and can be fixed", async ({
  workbench,
}) => {
  await workbench.openGrammar("owls.fcfg", GRAMMAR);
  await workbench.revealDiagnostic("example-failed");
  const hover = await workbench.waitForHover("closest sentence");
  await expect(hover).toContainText(
    "`these` is `NUM=pl` (line 5) and `owl` is `NUM=sg` (line 6); line 4 needs them equal",
  );
  await expect(hover.getByText(/^owls\.fcfg\(\d+, \d+\)/)).toHaveText([/\(5,/, /\(6,/, /\(4,/]);
  await workbench.applyCodeAction(/Change the sentence to "these owls hoot"/);
  const preview = await workbench.openPreview("these owls hoot");
  await expect(preview.locator(".tree")).toContainText("S[SEM=<hoot(owls)>]");
});
