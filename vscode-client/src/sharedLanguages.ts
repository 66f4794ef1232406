/** Leaves Lark, Bison, GBNF and ABNF files to the language of another extension that has one. */

import path from "node:path";
import * as vscode from "vscode";
import { SHARED_LANGUAGES } from "./documents.ts";

interface LanguageManifest {
  contributes?: { languages?: { id: string; extensions?: string[] }[] };
}

/** Returns the language that an extension other than `ownId` defines for `fileExtension`. */
function findOtherLanguageId(fileExtension: string, ownId: string): string | undefined {
  return vscode.extensions.all
    .filter((extension) => extension.id !== ownId)
    .flatMap(
      (extension) => (extension.packageJSON as LanguageManifest).contributes?.languages ?? [],
    )
    .find((language) => language.extensions?.includes(fileExtension))?.id;
}

/** VS Code gives a file the language that was registered last. Each file is switched only once. */
export function registerSharedLanguages(context: vscode.ExtensionContext): void {
  const visitedUris = new Set<string>();
  function switchLanguage(document: vscode.TextDocument): void {
    if (visitedUris.has(document.uri.toString())) return;
    visitedUris.add(document.uri.toString());
    const fileExtension = path.posix.extname(document.uri.path);
    if (!SHARED_LANGUAGES[document.languageId]?.includes(fileExtension)) return;
    const languageId = findOtherLanguageId(fileExtension, context.extension.id);
    if (languageId && languageId !== document.languageId) {
      void vscode.languages.setTextDocumentLanguage(document, languageId);
    }
  }
  const fileExtensions = Object.values(SHARED_LANGUAGES).flat();
  void vscode.commands.executeCommand("setContext", "skeleta.notationExtensions", fileExtensions);
  vscode.workspace.textDocuments.forEach(switchLanguage);
  context.subscriptions.push(vscode.workspace.onDidOpenTextDocument(switchLanguage));
}
