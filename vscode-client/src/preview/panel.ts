/** The parse preview: the parse trees or trace of one sentence, updated as the grammar changes. */

import * as vscode from "vscode";
import { DocumentTracker } from "../documentTracker.ts";
import {
  findVisibleEditor,
  getDisplayPath,
  getDocumentVersion,
  getFileName,
  isGrammar,
  isHost,
  requireVersion,
  selectRange,
} from "../documents.ts";
import { requestRegions } from "../embedded/regions.ts";
import { getErrorMessage } from "../notifications.ts";
import type { ParseInput, Region } from "../protocol.ts";
import type { ServerManager } from "../server/manager.ts";
import { WebviewHost } from "../webview.ts";
import { exportSvg } from "./exportSvg.ts";
import type {
  PreviewAction,
  PreviewQuery,
  PreviewResult,
  PreviewState,
  ResultAction,
  StoredPreview,
} from "./messages.ts";
import { saveExample } from "./saveExample.ts";

export const PREVIEW_VIEW_TYPE = "skeleta.preview";

/** The delay between the last keystroke and the request. */
const DEBOUNCE_MS = 150;
const STATUS_MESSAGE_MS = 5000;

export class PreviewPanel {
  private readonly server: ServerManager;
  private readonly panel: vscode.WebviewPanel;
  private readonly webview: WebviewHost<PreviewState, PreviewAction>;
  private readonly tracker: DocumentTracker;

  private query: PreviewQuery = { sentence: "", index: 0, against: null, strategy: null };
  private followsCursor = true;
  /** Unlike `window.activeTextEditor`, this stays set while the webview has the focus. */
  private lastActiveEditor = vscode.window.activeTextEditor;

  private pendingRequest?: vscode.CancellationTokenSource;
  /** The last result and its document. It stays on screen while the next request is pending. */
  private response?: { result: PreviewResult; document: vscode.TextDocument };
  private error?: string;
  private nextResultId = 1;
  private isWriting = false;
  private isDisposed = false;

  constructor(
    server: ServerManager,
    panel: vscode.WebviewPanel,
    uri: vscode.Uri,
    extensionUri: vscode.Uri,
    onDidDispose: () => void,
  ) {
    this.server = server;
    this.tracker = new DocumentTracker(uri, () => this.handleDocumentChange());
    this.panel = panel;
    this.panel.iconPath = vscode.Uri.joinPath(extensionUri, "media", "tree.svg");
    this.webview = new WebviewHost(this.panel.webview, {
      scriptUri: vscode.Uri.joinPath(extensionUri, "dist", "preview.js"),
      getState: () => this.getState(),
      handleAction: (action) => this.handleAction(action),
    });

    const listeners = vscode.Disposable.from(
      this.tracker,
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor) void this.followCursor(textEditor);
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        this.lastActiveEditor = editor ?? this.lastActiveEditor;
        this.followActiveDocument();
      }),
      // A `.cfg` file becomes a grammar only after it opens. The language change fires this event.
      vscode.workspace.onDidOpenTextDocument((openedDocument) => {
        if (openedDocument === this.lastActiveEditor?.document) this.followActiveDocument();
      }),
      // The grammar may import the saved file.
      vscode.workspace.onDidSaveTextDocument((savedDocument) => {
        if (isGrammar(savedDocument) && !this.tracker.isTracking(savedDocument)) {
          this.scheduleRequest(DEBOUNCE_MS);
        }
      }),
      vscode.window.onDidChangeActiveColorTheme(() => this.scheduleRequest(DEBOUNCE_MS)),
      vscode.workspace.onDidChangeConfiguration(() => this.scheduleRequest(DEBOUNCE_MS)),
      server.onDidChangeState(() => this.scheduleRequest(DEBOUNCE_MS)),
    );
    this.panel.onDidDispose(() => {
      this.isDisposed = true;
      listeners.dispose();
      this.pendingRequest?.cancel();
      onDidDispose();
    });
  }

  /** Previews `input`. If it is null, previews the example at the cursor or the last sentence. */
  async show(
    document: vscode.TextDocument,
    region: Region,
    input: ParseInput | null,
  ): Promise<void> {
    this.panel.reveal(undefined, true);
    const editor = findVisibleEditor(document);
    if (!input && editor) input = await this.findExampleAtCursor(editor);
    this.setInput(document, input, region);
  }

  /** Shows what the panel showed before the window was reloaded. */
  async restore({ query, followsCursor }: StoredPreview): Promise<void> {
    this.query = query;
    this.followsCursor = followsCursor;
    // The grammar's tab may be in the background. If the file is gone, the request reports that.
    await vscode.workspace.openTextDocument(this.tracker.uri).then(undefined, () => undefined);
    this.scheduleRequest(0);
  }

  private getState(): PreviewState {
    const { query, followsCursor, response, error } = this;
    return {
      uri: this.tracker.uri.toString(),
      query,
      followsCursor,
      isLoading: this.pendingRequest !== undefined,
      path: getDisplayPath(this.tracker.uri),
      documentVersion: response && {
        ...getDocumentVersion(response.document),
        version: response.result.preview.version,
      },
      result: response?.result,
      error,
    };
  }

  /** Whether `response` was computed from the current text of the tracked grammar. */
  private isResponseCurrent(): boolean {
    const { document } = this.tracker;
    return (
      document !== undefined &&
      document === this.response?.document &&
      document.version === this.response.result.preview.version &&
      isGrammar(document)
    );
  }

  private handleDocumentChange(): void {
    // A save changes only `isDirty`, which needs no request.
    if (this.isResponseCurrent()) this.webview.postState();
    else this.scheduleRequest(DEBOUNCE_MS);
  }

  private followActiveDocument(): void {
    const editor = this.lastActiveEditor;
    // Returning to the previewed grammar must not replace a sentence that the user typed.
    if (editor && !this.tracker.isTracking(editor.document)) void this.followCursor(editor);
  }

  private async followCursor(editor: vscode.TextEditor): Promise<void> {
    const { document, selection } = editor;
    if (!this.shouldFollow(editor)) return;
    // Switch files before awaiting the server, so that no action reaches the previous file.
    if (!this.tracker.isTracking(document)) this.setInput(document, null);

    const { sentence, start = null } = this.query;
    const [example, region] = await Promise.all([
      this.findExampleAtCursor(editor),
      this.findRegionAtCursor(document),
    ]);
    if (!this.shouldFollow(editor) || !selection.isEqual(editor.selection)) return;
    if (region !== (this.query.region ?? null)) this.setInput(document, null, region);
    if (!example) return;
    // A sentence that the user typed during the request takes precedence.
    if (this.query.sentence !== sentence) return;
    if (example.sentence !== sentence || example.start !== start) this.setInput(document, example);
  }

  private shouldFollow(editor: vscode.TextEditor): boolean {
    const { document } = editor;
    return (
      this.followsCursor &&
      editor === this.lastActiveEditor &&
      !document.isClosed &&
      isGrammar(document)
    );
  }

  private async findExampleAtCursor(editor: vscode.TextEditor): Promise<ParseInput | null> {
    const { line, character } = editor.selection.active;
    // If the server is unavailable, the preview request fails too and displays the error.
    return this.server
      .sendRequest("skeleta/sentenceAt", editor.document, { position: { line, character } })
      .catch(() => null);
  }

  /** Returns the grammar at the cursor, or else the previewed one, or else the first. */
  private async findRegionAtCursor(document: vscode.TextDocument): Promise<Region> {
    if (!isHost(document)) return null;
    const result = await requestRegions(this.server, document).catch(() => undefined);
    if (!result || result.regions.length < 2) return null;
    const { regions, atCursor } = result;
    return atCursor ?? regions.find((key) => key === this.query.region) ?? regions[0] ?? null;
  }

  /** Previews `input` with `document`. If `input` is null, the sentence is unchanged. */
  private setInput(
    document: vscode.TextDocument,
    input: ParseInput | null,
    region = input?.region ?? null,
  ): void {
    if (!this.tracker.isTracking(document) || region !== (this.query.region ?? null)) {
      this.tracker.uri = document.uri;
      this.response = undefined;
      this.error = undefined;
      // The previous grammar's nonterminal may not exist in this one.
      this.query = { ...this.query, region, start: null };
    }
    const inputChanges = input && { sentence: input.sentence, start: input.start };
    this.updateQuery({ ...inputChanges, index: 0, against: null }, input ? 0 : DEBOUNCE_MS);
  }

  private updateQuery(changes: Partial<PreviewQuery>, delayMs: number): void {
    this.query = { ...this.query, ...changes };
    this.scheduleRequest(delayMs);
  }

  /** Cancels the pending request, and sends a new one after `delayMs`. */
  private scheduleRequest(delayMs: number): void {
    if (this.isDisposed) return;
    this.pendingRequest?.cancel();
    this.pendingRequest = new vscode.CancellationTokenSource();
    const { token } = this.pendingRequest;
    const timer = setTimeout(() => void this.loadResult(token), delayMs);
    token.onCancellationRequested(() => clearTimeout(timer));
    this.panel.title = `Parses: ${getFileName(this.tracker.uri)}`;
    this.webview.postState();
  }

  private async loadResult(token: vscode.CancellationToken): Promise<void> {
    try {
      const document = this.requireGrammar();
      const result = await this.requestResult(document, token);
      if (token.isCancellationRequested) return;
      this.response = { result, document };
      this.error = undefined;
      // The server clamps both ranks to the number of parse trees, and returns each tree once.
      const [firstParse, secondParse] = result.preview.parses;
      if (firstParse) {
        this.query = {
          ...this.query,
          index: firstParse.index,
          against: secondParse?.index ?? null,
        };
      }
    } catch (error) {
      if (token.isCancellationRequested) return;
      this.response = undefined;
      this.error = getErrorMessage(error);
    }
    this.pendingRequest = undefined;
    this.webview.postState();
  }

  private async requestResult(
    document: vscode.TextDocument,
    token: vscode.CancellationToken,
  ): Promise<PreviewResult> {
    const { region, sentence, start, index, against, strategy } = this.query;
    const previewParams = { region, sentence, start, index, against };
    const preview = await this.server.sendRequest(
      "skeleta/preview",
      document,
      previewParams,
      token,
    );
    const result = { id: this.nextResultId++, preview };
    if (!strategy) return result;

    const traceParams = { region, sentence, start, strategy };
    const trace = await this.server.sendRequest("skeleta/trace", document, traceParams, token);
    return { ...result, trace };
  }

  private requireGrammar(): vscode.TextDocument {
    const { document, uri } = this.tracker;
    if (!document) {
      throw new Error(`${getFileName(uri)} is closed. Reopen it, or open another grammar.`);
    }
    if (!isHost(document) && !isGrammar(document)) {
      throw new Error(`The language mode of ${getFileName(uri)} is not Context-Free Grammar.`);
    }
    return document;
  }

  private async handleAction(action: PreviewAction): Promise<void> {
    switch (action.type) {
      case "updateQuery":
        return this.updateQuery(action.changes, "sentence" in action.changes ? DEBOUNCE_MS : 0);
      case "setFollowsCursor":
        this.followsCursor = action.followsCursor;
        this.followActiveDocument();
        return this.webview.postState();
      default: {
        const isDisplayedResult =
          action.resultId === this.response?.result.id && !this.pendingRequest;
        if (isDisplayedResult && this.isResponseCurrent()) await this.handleResultAction(action);
      }
    }
  }

  private async handleResultAction(action: ResultAction): Promise<void> {
    const document = this.requireGrammar();
    if (action.type === "reveal") {
      return selectRange(await this.showGrammar(document, action.focusEditor), action.range);
    }

    if (action.type === "copyLatex") {
      const parse = this.response?.result.preview.parses.find(
        ({ index }) => index === action.index,
      );
      if (!parse) return;
      await vscode.env.clipboard.writeText(parse.latex);
      vscode.window.setStatusBarMessage(
        "Copied. It needs \\usepackage[linguistics]{forest}.",
        STATUS_MESSAGE_MS,
      );
      return;
    }

    // A repeated click must not write twice.
    if (this.isWriting) return;
    this.isWriting = true;
    try {
      const { region, sentence, start } = this.query;
      if (action.type === "exportSvg") {
        await exportSvg(this.server, document, { region, sentence, start }, action.index);
      } else {
        const editor = await this.showGrammar(document, false);
        await saveExample(this.server, editor, {
          region,
          sentence,
          start,
          shouldParse: action.shouldParse,
        });
      }
    } finally {
      this.isWriting = false;
    }
  }

  /** Makes `document` visible, in an editor group that does not cover the preview. */
  private async showGrammar(
    document: vscode.TextDocument,
    focusEditor: boolean,
  ): Promise<vscode.TextEditor> {
    const displayedVersion = document.version;
    const { One, Two } = vscode.ViewColumn;
    const otherColumn = this.panel.viewColumn === One ? Two : One;
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn: findVisibleEditor(document)?.viewColumn ?? otherColumn,
      preserveFocus: !focusEditor,
    });
    requireVersion(document, displayedVersion);
    return editor;
  }
}
