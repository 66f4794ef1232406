/** Selects one of the grammars in a Python file or a notebook cell. */

import * as vscode from "vscode";
import { findVisibleEditor, getFileName, isHost } from "../documents.ts";
import type { Region, Requests } from "../protocol.ts";
import type { ServerManager } from "../server/manager.ts";

/** Lists the grammars of `document`, and the one at the cursor of its editor. */
export function requestRegions(
  server: ServerManager,
  document: vscode.TextDocument,
): Promise<Requests["skeleta/regions"]["result"]> {
  const cursor = findVisibleEditor(document)?.selection.active;
  const position = { line: cursor?.line ?? 0, character: cursor?.character ?? 0 };
  return server.sendRequest("skeleta/regions", document, { position });
}

/**
 * Returns the grammar at the cursor, or else asks for one. It is null if there is only one.
 *
 * @throws `CancellationError` if the user selects none, or an error if there is no grammar.
 */
export async function selectRegion(
  server: ServerManager,
  document: vscode.TextDocument,
): Promise<Region> {
  if (!isHost(document)) return null;
  const { regions, atCursor } = await requestRegions(server, document);
  if (regions.length === 0) {
    throw new Error(`${getFileName(document.uri)} has no grammar in a string literal.`);
  }
  if (regions.length === 1) return null;
  const region =
    atCursor ?? (await vscode.window.showQuickPick(regions, { title: "Select a grammar" }));
  if (region === undefined) throw new vscode.CancellationError();
  return region;
}
