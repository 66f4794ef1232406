/** Read-only documents for results. Unlike untitled documents, they close without a save prompt. */

import * as vscode from "vscode";

const SCHEME = "skeleta";

export class ReadOnlyDocuments {
  /** The text of each open document, keyed by the query component of its URI. */
  private readonly textById = new Map<string, string>();
  private readonly changeEmitter = new vscode.EventEmitter<vscode.Uri>();
  private nextId = 1;

  constructor({ subscriptions }: vscode.ExtensionContext) {
    subscriptions.push(
      this.changeEmitter,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.changeEmitter.event,
        provideTextDocumentContent: (uri) => this.textById.get(uri.query),
      }),
      // A language change also fires this event, with `isClosed` false.
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        if (isClosed && uri.scheme === SCHEME) this.textById.delete(uri.query);
      }),
    );
  }

  async createDocument(
    title: string,
    text: string,
    languageId: string,
  ): Promise<vscode.TextDocument> {
    const id = String(this.nextId++);
    this.textById.set(id, text);
    const uri = vscode.Uri.from({ scheme: SCHEME, path: title, query: id });
    const document = await vscode.workspace.openTextDocument(uri);
    return vscode.languages.setTextDocumentLanguage(document, languageId);
  }

  /** Replaces the text of a result of `createDocument`, unless it has been closed. */
  updateDocument({ uri }: vscode.TextDocument, text: string): void {
    if (!this.textById.has(uri.query) || this.textById.get(uri.query) === text) return;
    this.textById.set(uri.query, text);
    this.changeEmitter.fire(uri);
  }

  /** Shows `text` as plain text beside the active editor. */
  async showText(title: string, text: string): Promise<void> {
    const document = await this.createDocument(title, text, "plaintext");
    await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
  }
}
