/** The review of a minimization: a diff editor, and a view in the panel that lists the steps. */

import * as vscode from "vscode";
import { DocumentTracker } from "../documentTracker.ts";
import {
  applyEdits,
  findVisibleEditor,
  getDisplayPath,
  getDocumentVersion,
  getFileName,
  isGrammar,
  isHost,
  LANGUAGE_ID,
  requireVersion,
  selectRange,
} from "../documents.ts";
import { reportError, runWithProgress, showInformation } from "../notifications.ts";
import type { Region, StepSelection, Suggestion } from "../protocol.ts";
import type { ReadOnlyDocuments } from "../readOnlyDocuments.ts";
import type { ServerManager } from "../server/manager.ts";
import { WebviewHost } from "../webview.ts";
import type { DocumentVersion } from "../webviewMessages.ts";
import type { ReviewAction, ReviewState } from "./messages.ts";
import { SelectedSuggestion } from "./selectedSuggestion.ts";

const VIEW_ID = "skeleta.review";

interface Review {
  id: number;
  region: Region;
  selected: SelectedSuggestion;
  tracker: DocumentTracker;
  /** The left side of the diff: a copy of the text that the suggestion was computed from. */
  originalDocument: vscode.TextDocument;
  originalVersion: DocumentVersion;
}

export class ReviewView {
  private readonly server: ServerManager;
  private readonly readOnlyDocuments: ReadOnlyDocuments;
  private view?: vscode.WebviewView;
  private webview?: WebviewHost<ReviewState, ReviewAction>;
  private review?: Review;
  /** The id of the last call to `open`. An earlier call that is still running shows nothing. */
  private latestReviewId = 0;
  private lastOperation: Promise<unknown> = Promise.resolve();

  constructor(
    server: ServerManager,
    readOnlyDocuments: ReadOnlyDocuments,
    { subscriptions, extensionUri }: vscode.ExtensionContext,
  ) {
    this.server = server;
    this.readOnlyDocuments = readOnlyDocuments;
    const resolveWebviewView = (view: vscode.WebviewView) => {
      this.view = view;
      this.webview = new WebviewHost(view.webview, {
        scriptUri: vscode.Uri.joinPath(extensionUri, "dist", "review.js"),
        getState: () => this.getState(),
        handleAction: (action) => this.handleAction(action),
      });
      view.onDidDispose(() => {
        if (this.view !== view) return;
        this.view = undefined;
        this.webview = undefined;
      });
    };
    subscriptions.push(
      vscode.window.registerWebviewViewProvider(VIEW_ID, { resolveWebviewView }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        const { review } = this;
        if (review && closed.some((tab) => isDiffTab(tab, review))) this.discardReview(review);
      }),
    );
  }

  /** Minimizes `document`, and replaces the current review with one of the result. */
  async open(document: vscode.TextDocument, region: Region): Promise<void> {
    const id = ++this.latestReviewId;
    const suggestion = await runWithProgress(`Minimizing ${getFileName(document.uri)}`, (token) =>
      this.server.sendRequest("skeleta/suggestion", document, { region }, token),
    );
    await this.enqueueOperation(async () => {
      if (id !== this.latestReviewId) return;
      await this.closeReview();
      requireVersion(document, suggestion.version);
      if (suggestion.edits.length > 0) await this.showReview(id, document, region, suggestion);
      else showInformation(`${getFileName(document.uri)}: ${suggestion.summary}`);
    });
  }

  /** Runs `operation` after all earlier ones. Opening, applying and closing must not interleave. */
  private enqueueOperation(operation: () => Promise<void>): Promise<void> {
    const completion = this.lastOperation.then(operation);
    // The caller handles a rejection through `completion`.
    this.lastOperation = completion.catch(() => undefined);
    return completion;
  }

  private async showReview(
    id: number,
    document: vscode.TextDocument,
    region: Region,
    suggestion: Suggestion,
  ): Promise<void> {
    const fileName = getFileName(document.uri);
    const originalVersion = getDocumentVersion(document);
    const [originalDocument, minimizedDocument] = await Promise.all([
      this.readOnlyDocuments.createDocument(fileName, document.getText(), document.languageId),
      this.readOnlyDocuments.createDocument(fileName, suggestion.text, document.languageId),
    ]);
    await vscode.commands.executeCommand(
      "vscode.diff",
      originalDocument.uri,
      minimizedDocument.uri,
      `${fileName} ↔ minimized`,
      { viewColumn: findVisibleEditor(document)?.viewColumn, preview: false },
    );
    const tracker = new DocumentTracker(document.uri, () => this.handleDocumentChange());
    const requestSuggestion = async (selection: StepSelection, token: vscode.CancellationToken) => {
      const current = await openGrammar(tracker.uri);
      const params = { region, ...selection };
      const result = await this.server.sendRequest("skeleta/suggestion", current, params, token);
      requireVersion(current, result.version);
      if (current.getText() === originalDocument.getText()) return result;
      throw new Error(`${fileName} has changed since this suggestion was computed.`);
    };
    const selected = new SelectedSuggestion(suggestion, requestSuggestion, () => {
      this.readOnlyDocuments.updateDocument(minimizedDocument, selected.suggestion.text);
      this.webview?.postState();
    });
    await this.setReview({ id, region, selected, tracker, originalDocument, originalVersion });
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  private getState(): ReviewState | undefined {
    const { review } = this;
    if (!review) return undefined;
    const { document, uri } = review.tracker;
    const isStale = document !== undefined && !hasOriginalText(document, review);
    // Saving, undoing and reopening change the version or `isDirty` of an unchanged text.
    const documentVersion =
      document && !isStale
        ? getDocumentVersion(document)
        : { ...review.originalVersion, path: getDisplayPath(uri) };
    return { reviewId: review.id, documentVersion, isStale, ...review.selected.getState() };
  }

  private handleDocumentChange(): void {
    const { review } = this;
    // A closed untitled document cannot be reopened, and VS Code reuses its URI for the next one.
    if (review?.tracker.uri.scheme === "untitled" && !review.tracker.document) {
      this.discardReview(review);
    }
    this.webview?.postState();
  }

  private async handleAction(action: ReviewAction): Promise<void> {
    const { review } = this;
    if (review?.id !== action.reviewId) return;
    switch (action.type) {
      case "apply":
        return this.applySelection(review);
      case "discard":
        return this.discardReview(review);
      case "minimizeAgain":
        return this.open(await openGrammar(review.tracker.uri), review.region);
      case "reveal": {
        const editor = findVisibleEditor(review.originalDocument);
        if (editor) selectRange(editor, action.range);
        return;
      }
      default:
        review.selected.applyChange(action);
    }
  }

  /** Waits outside the queue, so that the review can be discarded during the verification. */
  private async applySelection(review: Review): Promise<void> {
    const suggestion = await review.selected.waitForSuggestion();
    if (suggestion) await this.enqueueOperation(() => this.applySuggestion(review, suggestion));
  }

  private async applySuggestion(review: Review, { edits }: Suggestion): Promise<void> {
    // The first of two queued calls ends the review.
    if (review !== this.review) return;
    const document = await openGrammar(review.tracker.uri);
    // If the file changed while it was closed, the view shows that and offers to minimize again.
    if (!hasOriginalText(document, review)) return this.webview?.postState();

    await applyEdits(document, { version: document.version, edits });
    await this.closeReview();
    await vscode.window.showTextDocument(document);
  }

  private discardReview(review: Review): void {
    this.enqueueOperation(async () => {
      if (review === this.review) await this.closeReview();
    }).catch(reportError);
  }

  private async closeReview(): Promise<void> {
    const { review } = this;
    if (!review) return;
    review.tracker.dispose();
    review.selected.dispose();
    // Otherwise the panel would stay open and switch to its next view.
    if (this.view?.visible) await vscode.commands.executeCommand("workbench.action.closePanel");
    await this.setReview(undefined);
    const openTabs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
    await vscode.window.tabGroups.close(openTabs.filter((tab) => isDiffTab(tab, review)));
  }

  private async setReview(review: Review | undefined): Promise<void> {
    this.review = review;
    this.webview?.postState();
    await vscode.commands.executeCommand("setContext", "skeleta.reviewing", review !== undefined);
  }
}

/** Opens the file at `uri` as a grammar, without waiting for language detection. */
async function openGrammar(uri: vscode.Uri): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(uri);
  if (isHost(document) || isGrammar(document)) return document;
  return vscode.languages.setTextDocumentLanguage(document, LANGUAGE_ID);
}

/** Compares texts and not versions, because a version restarts at 1 when the file is reopened. */
function hasOriginalText(document: vscode.TextDocument, review: Review): boolean {
  return document.getText() === review.originalDocument.getText();
}

function isDiffTab({ input }: vscode.Tab, review: Review): boolean {
  return (
    input instanceof vscode.TabInputTextDiff &&
    input.original.toString() === review.originalDocument.uri.toString()
  );
}
