/** The server in headless Neovim, with the configuration from the manual. */

import { execFileSync } from "node:child_process";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import {
  findProgram,
  PATH_DIRECTORIES,
  REPOSITORY_ROOT,
  SKELETA_EXECUTABLE,
} from "./support/programs.ts";

// The accent makes Neovim's UTF-8 columns differ from UTF-16 columns.
const GRAMMAR_TEXT = `#> café owls hoot
S -> 'café' Nuon Verb
Noun -> 'owls'
Verb -> 'hoot'`;

/** Returns the manual's Lua code block that enables the server. */
function readDocumentedConfig(): string {
  for (const pagePath of globSync(path.join(REPOSITORY_ROOT, "docs/**/*.md"))) {
    const config = /```lua\n([^`]*vim\.lsp\.enable[^`]*)```/.exec(
      readFileSync(pagePath, "utf8"),
    )?.[1];
    if (config) return config;
  }
  throw new Error("No page in docs/ has a Lua code block that calls vim.lsp.enable");
}

function writeOutputFile(fileName: string, text: string): string {
  const filePath = test.info().outputPath(fileName);
  writeFileSync(filePath, text);
  return filePath;
}

test("the documented configuration gets a diagnostic, its fix and a text tree", () => {
  const args = [
    ...["--clean", "-n", "--headless"],
    ...["-u", writeOutputFile("init.lua", readDocumentedConfig())],
    ...["-l", path.join(import.meta.dirname, "neovim.lua")],
    writeOutputFile("owls.pcfg", GRAMMAR_TEXT),
    writeOutputFile("other.cfg", "[metadata]\nname = owls\n"),
  ];
  const env = {
    ...process.env,
    PATH: [path.dirname(SKELETA_EXECUTABLE), ...PATH_DIRECTORIES].join(path.delimiter),
    XDG_STATE_HOME: test.info().outputPath("state"),
  };
  const output = execFileSync(findProgram("nvim"), args, { env, encoding: "utf8" });
  const results = JSON.parse(output) as Record<string, unknown>;

  expect(results.diagnosticMessage).toContain("Nuon");
  expect(results.fixedText).toBe(GRAMMAR_TEXT.replace("Nuon", "Noun"));
  expect(results.hoverText).toMatch(/Noun +Verb\n.*\n *café +owls +hoot/);
  expect(results.hoverText).not.toContain("data:image");
  expect(results.configFileDiagnosticCount).toBe(0);
});
