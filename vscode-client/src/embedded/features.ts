/**
 * The language features of grammars in Python files and notebook cells.
 *
 * Only features that VS Code combines across providers are registered. A formatter, semantic tokens,
 * folding ranges or an outline would replace or compete with those of the Python server.
 */

import { randomUUID } from "node:crypto";
import {
  CodeActionRequest,
  CodeLensRequest,
  CompletionRequest,
  DefinitionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  HoverRequest,
  InlayHintRequest,
  type LanguageClient,
  type Middleware,
  ReferencesRequest,
  RenameRequest,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";
import { CELL_SCHEME, HOST_SELECTOR, isHost } from "../documents.ts";

/** A rejected rename outside a grammar must be left to the Python server. */
export const HOST_MIDDLEWARE: Middleware = {
  async prepareRename(document, position, token, next) {
    try {
      return await next(document, position, token);
    } catch (error) {
      if (isHost(document)) return undefined;
      throw error;
    }
  },
};

/** Extends the running `client` to Python documents. */
export function registerHostFeatures(client: LanguageClient): void {
  const capabilities = client.initializeResult?.capabilities ?? {};
  const forHosts = (serverOptions?: unknown) => ({
    id: randomUUID(),
    registerOptions: { ...(serverOptions as object), documentSelector: HOST_SELECTOR },
  });
  // The client synchronizes cells through the notebook methods.
  const forFiles = () => ({
    id: randomUUID(),
    registerOptions: {
      documentSelector: HOST_SELECTOR.filter(({ scheme }) => scheme !== CELL_SCHEME),
      syncKind: TextDocumentSyncKind.Incremental as TextDocumentSyncKind,
    },
  });
  client.getFeature(DidChangeTextDocumentNotification.method).register(forFiles());
  client.getFeature(DidSaveTextDocumentNotification.method).register(forFiles());
  client.getFeature(DidCloseTextDocumentNotification.method).register(forFiles());
  client.getFeature(DidOpenTextDocumentNotification.method).register(forFiles());

  client.getFeature(CodeActionRequest.method).register(forHosts(capabilities.codeActionProvider));
  client.getFeature(CodeLensRequest.method).register(forHosts());
  client.getFeature(CompletionRequest.method).register(forHosts());
  client.getFeature(DefinitionRequest.method).register(forHosts());
  client.getFeature(HoverRequest.method).register(forHosts());
  client.getFeature(InlayHintRequest.method).register(forHosts());
  client.getFeature(ReferencesRequest.method).register(forHosts());
  client.getFeature(RenameRequest.method).register(forHosts(capabilities.renameProvider));
}
