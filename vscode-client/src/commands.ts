/** Registers the `skeleta.*` commands that package.json declares. */

import * as vscode from "vscode";
import { ComparisonPanel } from "./comparison/panel.ts";
import { findOpenDocument, isGrammar } from "./documents.ts";
import { selectRegion } from "./embedded/regions.ts";
import { LearningCommand } from "./learning/command.ts";
import { reportError } from "./notifications.ts";
import type { StoredPreview } from "./preview/messages.ts";
import { PREVIEW_VIEW_TYPE, PreviewPanel } from "./preview/panel.ts";
import { ReadOnlyDocuments } from "./readOnlyDocuments.ts";
import { showGeneratedSentences } from "./reports.ts";
import { ReviewView } from "./review/view.ts";
import { openSample } from "./samples.ts";
import type { ServerManager } from "./server/manager.ts";

/** Menus pass a `Uri`, hover links and code lenses a string, and the Command Palette nothing. */
type UriArgument = vscode.Uri | string | undefined;

export function registerCommands(
  context: vscode.ExtensionContext,
  server: ServerManager,
  log: vscode.LogOutputChannel,
): void {
  const readOnlyDocuments = new ReadOnlyDocuments(context);
  const reviewView = new ReviewView(server, readOnlyDocuments, context);
  const comparisonPanel = new ComparisonPanel(server, readOnlyDocuments, context);
  const learningCommand = new LearningCommand(server, context);
  let previewPanel: PreviewPanel | undefined;

  const attachPreview = (panel: vscode.WebviewPanel, uri: vscode.Uri) =>
    new PreviewPanel(server, panel, uri, context.extensionUri, () => {
      previewPanel = undefined;
    });

  // After a reload, VS Code passes the state that the webview stored.
  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(PREVIEW_VIEW_TYPE, {
      async deserializeWebviewPanel(panel, storedState: StoredPreview | undefined) {
        if (previewPanel || !storedState) return void panel.dispose();
        previewPanel = attachPreview(panel, vscode.Uri.parse(storedState.uri));
        await previewPanel.restore(storedState);
      },
    }),
  );

  const resolveRegion = async (uri: UriArgument, linkedRegion?: unknown) => {
    const document = resolveGrammar(uri);
    const region =
      typeof linkedRegion === "string" ? linkedRegion : await selectRegion(server, document);
    return [document, region] as const;
  };

  // The editor title menu passes an object, not a sentence, as the second argument.
  const openPreview = async (
    uri: UriArgument,
    sentence?: unknown,
    start?: string | null,
    linkedRegion?: string,
  ) => {
    const [document, region] = await resolveRegion(uri, linkedRegion);
    previewPanel ??= attachPreview(
      vscode.window.createWebviewPanel(PREVIEW_VIEW_TYPE, "Parses", {
        viewColumn: vscode.ViewColumn.Beside,
        preserveFocus: true,
      }),
      document.uri,
    );
    const input = typeof sentence === "string" ? { sentence, start } : null;
    return previewPanel.show(document, region, input);
  };

  const handlers: Record<string, (...args: never[]) => unknown> = {
    preview: openPreview,
    minimize: async (uri: UriArgument, region?: unknown) =>
      reviewView.open(...(await resolveRegion(uri, region))),
    compare: async (uri: UriArgument) => comparisonPanel.show(...(await resolveRegion(uri))),
    generate: async (uri: UriArgument) =>
      showGeneratedSentences(server, readOnlyDocuments, ...(await resolveRegion(uri))),
    learn: () => learningCommand.run(),
    restart: () => server.restart(),
    showLog: () => log.show(),
    openSample: async (fileName?: string, nextCommand?: "preview" | "minimize") => {
      const document = await openSample(context.asAbsolutePath("assets/grammars"), fileName);
      if (document && nextCommand) {
        await vscode.commands.executeCommand(`skeleta.${nextCommand}`, document.uri);
      }
    },
  };

  for (const [name, handler] of Object.entries(handlers)) {
    const runCommand = async (...args: never[]) => {
      try {
        await handler(...args);
      } catch (error) {
        reportError(error);
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`skeleta.${name}`, runCommand));
  }
}

/** Returns the open grammar at `uri`, or the active editor's grammar if `uri` is omitted. */
function resolveGrammar(uri: UriArgument): vscode.TextDocument {
  const document = uri ? findOpenDocument(uri) : vscode.window.activeTextEditor?.document;
  if (!document || !isGrammar(document)) throw new Error("Open a grammar file first.");
  return document;
}
