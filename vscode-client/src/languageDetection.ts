/**
 * Assigns the grammar language to `.cfg` files by their content.
 *
 * Registering the file extension in package.json would also match `setup.cfg`, so each `.cfg`
 * document is classified when it opens or changes.
 */

import * as vscode from "vscode";
import { LANGUAGE_ID } from "./documents.ts";
import { looksLikeGrammar, sampleCodeLines } from "./looksLikeGrammar.ts";

/** Long enough to pass a license header, and short enough to scan on every keystroke. */
const MAX_SCANNED_CHARACTERS = 100_000;

export function registerLanguageDetection(): vscode.Disposable {
  // A language change closes and reopens the same `TextDocument` object, whereas reopening a file
  // creates a new one. A document in this set with another language was switched by the user.
  const assignedDocuments = new WeakSet<vscode.TextDocument>();

  const detectLanguage = (document: vscode.TextDocument) => {
    if (document.languageId === LANGUAGE_ID) assignedDocuments.add(document);
    if (assignedDocuments.has(document)) return;
    if (!/\.cfg$/i.test(document.uri.path) || hasFileAssociation(document)) return;

    const prefixEnd = document.positionAt(MAX_SCANNED_CHARACTERS);
    const text = document.getText(new vscode.Range(document.positionAt(0), prefixEnd));
    // A file without code may yet become a configuration file.
    if (sampleCodeLines(text).length > 0 && looksLikeGrammar(text)) {
      assignedDocuments.add(document);
      void vscode.languages.setTextDocumentLanguage(document, LANGUAGE_ID);
    }
  };

  vscode.workspace.textDocuments.forEach(detectLanguage);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(detectLanguage),
    vscode.workspace.onDidChangeTextDocument(({ document }) => detectLanguage(document)),
  );
}

/** Whether a pattern in the `files.associations` setting matches `document`. */
function hasFileAssociation(document: vscode.TextDocument): boolean {
  const associations = vscode.workspace.getConfiguration("files").get<object>("associations", {});
  return Object.keys(associations).some((glob) =>
    vscode.languages.match({ pattern: glob.includes("/") ? glob : `**/${glob}` }, document),
  );
}
