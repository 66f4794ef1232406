/** The comparison panel: what only the last commit, or only the editor's text, derives. */

import * as vscode from "vscode";
import { findVisibleEditor, getDocumentVersion, getFileName, selectRange } from "../documents.ts";
import { runWithProgress } from "../notifications.ts";
import type { Comparison, Region } from "../protocol.ts";
import type { ReadOnlyDocuments } from "../readOnlyDocuments.ts";
import type { ServerManager } from "../server/manager.ts";
import { WebviewHost } from "../webview.ts";
import type { DocumentVersion } from "../webviewMessages.ts";
import type { ComparisonAction, ComparisonState } from "./messages.ts";

const REVISION = "HEAD";

interface ComparisonResult {
  comparison: Comparison;
  document: vscode.TextDocument;
  documentVersion: DocumentVersion;
  region: Region;
  /** The read-only text of the revision, once a link has opened it. */
  revisionDocument?: vscode.TextDocument;
}

export class ComparisonPanel {
  private readonly server: ServerManager;
  private readonly readOnlyDocuments: ReadOnlyDocuments;
  private readonly extensionUri: vscode.Uri;
  private panel?: vscode.WebviewPanel;
  private webview?: WebviewHost<ComparisonState, ComparisonAction>;
  private result?: ComparisonResult;

  constructor(
    server: ServerManager,
    readOnlyDocuments: ReadOnlyDocuments,
    { extensionUri, subscriptions }: vscode.ExtensionContext,
  ) {
    this.server = server;
    this.readOnlyDocuments = readOnlyDocuments;
    this.extensionUri = extensionUri;
    const handleDocumentEvent = (document: vscode.TextDocument) => {
      if (document === this.result?.document) this.webview?.postState();
    };
    subscriptions.push(
      vscode.workspace.onDidChangeTextDocument(({ document }) => handleDocumentEvent(document)),
      vscode.workspace.onDidCloseTextDocument(handleDocumentEvent),
    );
  }

  /** Compares the text of `document` with its file in the last git commit. */
  async show(document: vscode.TextDocument, region: Region): Promise<void> {
    // A repository's configuration can make git run any program.
    if (!vscode.workspace.isTrusted) {
      throw new Error("Compare Grammar with HEAD runs git, so it requires a trusted workspace.");
    }
    // `TextDocument.encoding` exists from VS Code 1.100.
    const { encoding } = document as { encoding?: string };
    const params = { region, revision: REVISION, encoding };
    const fileName = getFileName(document.uri);
    const comparison = await runWithProgress(`Comparing ${fileName} with ${REVISION}`, (token) =>
      this.server.sendRequest("skeleta/compare", document, params, token),
    );
    const documentVersion = { ...getDocumentVersion(document), version: comparison.version };
    this.result = { comparison, document, documentVersion, region };
    this.panel ??= this.createPanel();
    this.panel.title = `${fileName} against ${REVISION}`;
    this.panel.reveal(undefined, true);
    this.webview?.postState();
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel("skeleta.comparison", "Comparison", {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "tree.svg");
    this.webview = new WebviewHost(panel.webview, {
      scriptUri: vscode.Uri.joinPath(this.extensionUri, "dist", "comparison.js"),
      getState: () => this.getState(),
      handleAction: (action) => this.handleAction(action),
    });
    panel.onDidDispose(() => {
      this.panel = this.webview = this.result = undefined;
    });
    return panel;
  }

  private getState(): ComparisonState | undefined {
    if (!this.result) return undefined;
    const { comparison, document, documentVersion } = this.result;
    const isOutdated = document.isClosed || document.version !== comparison.version;
    return { comparison, documentVersion, isOutdated };
  }

  private async handleAction(action: ComparisonAction): Promise<void> {
    if (!this.result) return;
    const { document, region } = this.result;
    if (action.type === "compareAgain") {
      return this.show(await vscode.workspace.openTextDocument(document.uri), region);
    }
    if (!action.isInRevision && this.getState()?.isOutdated) {
      throw new Error(`${getFileName(document.uri)} has changed. Compare it again first.`);
    }
    const { One, Two } = vscode.ViewColumn;
    const otherColumn = this.panel?.viewColumn === One ? Two : One;
    const viewColumn = findVisibleEditor(document)?.viewColumn ?? otherColumn;
    const target = action.isInRevision ? await this.openRevision(this.result) : document;
    const editor = await vscode.window.showTextDocument(target, { viewColumn });
    selectRange(editor, target.lineAt(action.line).range);
  }

  private async openRevision(result: ComparisonResult): Promise<vscode.TextDocument> {
    const { comparison, document } = result;
    if (!result.revisionDocument || result.revisionDocument.isClosed) {
      result.revisionDocument = await this.readOnlyDocuments.createDocument(
        `${getFileName(document.uri)} (${REVISION})`,
        comparison.revisionText,
        document.languageId,
      );
    }
    return result.revisionDocument;
  }
}
