/** The extension's entry point. The server analyzes and renders; the extension displays results. */

import * as vscode from "vscode";
import { registerCommands } from "./commands.ts";
import { isGrammar, isHost } from "./documents.ts";
import { registerHostHighlighting } from "./embedded/highlighting.ts";
import { registerLanguageDetection } from "./languageDetection.ts";
import { ServerManager } from "./server/manager.ts";
import { registerSharedLanguages } from "./sharedLanguages.ts";
import { registerStatusItem } from "./statusItem.ts";
import { TestExplorer } from "./testExplorer.ts";

let activeServer: ServerManager | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Skeleta", { log: true });
  const server = new ServerManager(context, log);
  activeServer = server;
  registerCommands(context, server, log);

  // Every Python, `.properties` and `.ini` file activates the extension, so the server is not
  // installed or started, and the Test Explorer is not shown, until a grammar opens or is typed.
  let testExplorer: TestExplorer | undefined;
  const startServerIfGrammar = (document: vscode.TextDocument) => {
    if (testExplorer || !isGrammar(document)) return;
    testExplorer = new TestExplorer(server, context);
    void server.start();
  };
  context.subscriptions.push(
    log,
    registerStatusItem(server),
    vscode.workspace.onDidOpenTextDocument(startServerIfGrammar),
    vscode.workspace.onDidOpenNotebookDocument((notebook) => {
      const cell = notebook.getCells().find(({ document }) => isHost(document));
      if (cell) startServerIfGrammar(cell.document);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!isHost(document)) return;
      startServerIfGrammar(document);
      updateMenuContext();
    }),
    vscode.window.onDidChangeActiveTextEditor(updateMenuContext),
    registerLanguageDetection(),
    registerHostHighlighting(server),
  );
  registerSharedLanguages(context);
  updateMenuContext();
  vscode.workspace.textDocuments.forEach(startServerIfGrammar);
}

/** Shows the commands in the menus of a Python editor only if it has a grammar. */
function updateMenuContext(): void {
  const document = vscode.window.activeTextEditor?.document;
  const hasGrammar = document !== undefined && isHost(document) && isGrammar(document);
  void vscode.commands.executeCommand("setContext", "skeleta.hasEmbeddedGrammar", hasGrammar);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
