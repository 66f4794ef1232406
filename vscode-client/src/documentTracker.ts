/**
 * Tracks one file for a panel.
 *
 * Closing and reopening a file creates a new `TextDocument`, and renaming it changes its URI. A
 * panel therefore holds a tracker and looks the document up on each use.
 */

import * as vscode from "vscode";
import { findOpenDocument } from "./documents.ts";

export class DocumentTracker implements vscode.Disposable {
  /** The tracked file. Assign to it to track another file. */
  uri: vscode.Uri;
  private readonly listeners: vscode.Disposable;

  /** @param onDidChange Called when the file is opened, closed, edited, saved or renamed. */
  constructor(uri: vscode.Uri, onDidChange: () => void) {
    this.uri = uri;
    const handleDocumentEvent = (document: vscode.TextDocument) => {
      if (this.isTracking(document)) onDidChange();
    };
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument(handleDocumentEvent),
      vscode.workspace.onDidCloseTextDocument(handleDocumentEvent),
      vscode.workspace.onDidSaveTextDocument(handleDocumentEvent),
      vscode.workspace.onDidChangeTextDocument(({ document }) => handleDocumentEvent(document)),
      vscode.workspace.onDidRenameFiles(({ files }) => {
        const rename = files.find(({ oldUri }) => isEqualOrAncestor(oldUri, this.uri));
        if (!rename) return;
        const relativePath = this.uri.path.slice(rename.oldUri.path.length);
        this.uri = rename.newUri.with({ path: rename.newUri.path + relativePath });
        onDidChange();
      }),
    );
  }

  /** The file's document, or `undefined` while the file is closed. */
  get document(): vscode.TextDocument | undefined {
    return findOpenDocument(this.uri);
  }

  isTracking(document: vscode.TextDocument): boolean {
    return document.uri.toString() === this.uri.toString();
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

function isEqualOrAncestor(ancestor: vscode.Uri, uri: vscode.Uri): boolean {
  return `${uri.toString()}/`.startsWith(`${ancestor.toString()}/`);
}
