/** Stores the answers of a session in the format of `skeleta learn --answers`. */

import * as vscode from "vscode";

const untitledAnswers = new WeakMap<vscode.TextDocument, string>();

/** Returns the stored answers for `examples`, or "" if there are none. */
export async function loadAnswers(examples: vscode.TextDocument): Promise<string> {
  if (examples.isUntitled) return untitledAnswers.get(examples) ?? "";
  try {
    return new TextDecoder().decode(await vscode.workspace.fs.readFile(getAnswersUri(examples)));
  } catch (error) {
    if (error instanceof vscode.FileSystemError && error.code === "FileNotFound") return "";
    throw error;
  }
}

/** Writes `answers` beside the file of `examples`. For an untitled document they stay in memory. */
export async function saveAnswers(examples: vscode.TextDocument, answers: string): Promise<void> {
  if (examples.isUntitled) untitledAnswers.set(examples, answers);
  else await vscode.workspace.fs.writeFile(getAnswersUri(examples), Buffer.from(answers));
}

function getAnswersUri({ uri }: vscode.TextDocument): vscode.Uri {
  return uri.with({ path: `${uri.path}.answers.json` });
}
