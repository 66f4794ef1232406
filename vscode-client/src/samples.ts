/** The sample grammars that are packaged with the extension. */

import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
import { LANGUAGE_ID } from "./documents.ts";

/**
 * Opens an untitled copy of a sample, with the cursor on its first example line.
 *
 * @param fileName A file in `sampleDirectory`. If it is omitted or unknown, the user picks one.
 * @returns The copy, or `undefined` if the user dismisses the picker.
 */
export async function openSample(
  sampleDirectory: string,
  fileName?: string,
): Promise<vscode.TextDocument | undefined> {
  const sampleNames = await readdir(sampleDirectory);
  const selectedName =
    sampleNames.find((sampleName) => sampleName === fileName) ??
    (await vscode.window.showQuickPick(sampleNames, { title: "Open a sample grammar" }));
  if (!selectedName) return undefined;

  const content = await readFile(path.join(sampleDirectory, selectedName), "utf8");
  const document = await vscode.workspace.openTextDocument({ language: LANGUAGE_ID, content });
  const cursor = document.positionAt(content.indexOf("\n#>") + 1);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(cursor, cursor) });
  return document;
}
