/** Saves the previewed sentence as an example line. */

import type * as vscode from "vscode";
import { applyEdits, getFileName, requireVersion, toEditorRange } from "../documents.ts";
import { showInformation } from "../notifications.ts";
import type { Requests } from "../protocol.ts";
import type { ServerManager } from "../server/manager.ts";

/** Adds the example to the document of `editor`, or updates its existing line, and scrolls to it. */
export async function saveExample(
  server: ServerManager,
  editor: vscode.TextEditor,
  example: Requests["skeleta/addExample"]["params"],
): Promise<void> {
  const { document } = editor;
  const displayedVersion = document.version;
  const result = await server.sendRequest("skeleta/addExample", document, example);
  requireVersion(document, displayedVersion);
  const [firstEdit] = result.edits;
  if (!firstEdit) return showInformation(`${getFileName(document.uri)} already has this example.`);
  await applyEdits(document, result);
  editor.revealRange(toEditorRange(firstEdit.range));
}
