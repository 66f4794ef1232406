/** Finding, showing and editing the documents that the server analyzes. */

import path from "node:path";
import * as vscode from "vscode";
import { mayEmbedGrammar } from "./embedded/mayEmbedGrammar.ts";
import type { DocumentEdits, Range } from "./protocol.ts";
import type { DocumentVersion } from "./webviewMessages.ts";

export const LANGUAGE_ID = "cfg";

/** The languages that other extensions also define, with their file extensions. */
export const SHARED_LANGUAGES: Readonly<Record<string, readonly string[]>> = {
  lark: [".lark"],
  bison: [".y", ".yy", ".ypp"],
  gbnf: [".gbnf"],
  abnf: [".abnf"],
};

/**
 * Documents of other schemes, such as the left side of a diff, are highlighted but not analyzed.
 * A file of a shared language is analyzed whichever extension's language it has.
 */
export const DOCUMENT_SELECTOR = ["file", "untitled"].flatMap((scheme) => [
  ...[LANGUAGE_ID, ...Object.keys(SHARED_LANGUAGES)].map((language) => ({ language, scheme })),
  ...Object.values(SHARED_LANGUAGES)
    .flat()
    .map((extension) => ({ pattern: `**/*${extension}`, scheme })),
]);

export const CELL_SCHEME = "vscode-notebook-cell";

/** The documents that can have grammars in their strings. */
export const HOST_SELECTOR = ["file", "untitled", CELL_SCHEME].map((scheme) => ({
  language: "python",
  scheme,
}));

export function isHost(document: vscode.TextDocument): boolean {
  return vscode.languages.match(HOST_SELECTOR, document) > 0;
}

/** Whether `document` is a grammar, or Python code of a file or notebook that contains one. */
export function isGrammar(document: vscode.TextDocument): boolean {
  if (!isHost(document)) return vscode.languages.match(DOCUMENT_SELECTOR, document) > 0;
  const cells = findCell(document.uri)?.notebook.getCells();
  const documents = cells?.map((cell) => cell.document).filter(isHost) ?? [document];
  return mayEmbedGrammar(documents.map((item) => item.getText()).join("\n"));
}

function findCell(uri: vscode.Uri): vscode.NotebookCell | undefined {
  if (uri.scheme !== CELL_SCHEME) return undefined;
  return vscode.workspace.notebookDocuments
    .flatMap((notebook) => notebook.getCells())
    .find((cell) => cell.document.uri.toString() === uri.toString());
}

function formatCellSuffix(uri: vscode.Uri): string {
  const cell = findCell(uri);
  return cell ? ` (cell ${cell.index + 1})` : "";
}

export function getFileName(uri: vscode.Uri): string {
  return path.posix.basename(uri.path) + formatCellSuffix(uri);
}

/** The workspace-relative path of `uri`, which distinguishes files that have the same name. */
export function getDisplayPath(uri: vscode.Uri): string {
  return (
    vscode.workspace.asRelativePath(findCell(uri)?.notebook.uri ?? uri) + formatCellSuffix(uri)
  );
}

export function getDocumentVersion(document: vscode.TextDocument): DocumentVersion {
  return {
    path: getDisplayPath(document.uri),
    version: document.version,
    isDirty: document.isDirty,
  };
}

export function findOpenDocument(uri: vscode.Uri | string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    (document) => !document.isClosed && document.uri.toString() === uri.toString(),
  );
}

export function findVisibleEditor(document: vscode.TextDocument): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find((editor) => editor.document === document);
}

export function toEditorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Selects `range` in `editor` and scrolls to it. */
export function selectRange(editor: vscode.TextEditor, range: Range): void {
  const { start, end } = toEditorRange(range);
  editor.selection = new vscode.Selection(start, end);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Throws unless `document` is open and at `expectedVersion`. */
export function requireVersion(document: vscode.TextDocument, expectedVersion: number): void {
  if (document.isClosed || document.version !== expectedVersion) {
    throw new Error(
      `${getFileName(document.uri)} changed while the command was running. Run the command again.`,
    );
  }
}

/**
 * Applies `edits` to `document` as one undo step.
 *
 * @throws If `document` is not at `version` or VS Code rejects the edit. The text is then unchanged.
 */
export async function applyEdits(
  document: vscode.TextDocument,
  { version, edits }: DocumentEdits,
): Promise<void> {
  requireVersion(document, version);
  const workspaceEdit = new vscode.WorkspaceEdit();
  for (const { range, newText } of edits) {
    workspaceEdit.replace(document.uri, toEditorRange(range), newText);
  }
  if (!(await vscode.workspace.applyEdit(workspaceEdit))) {
    throw new Error(
      `${getFileName(document.uri)} was not edited, because it is read-only or has just changed.`,
    );
  }
}
