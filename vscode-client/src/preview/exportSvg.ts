/** Saves a parse tree as an SVG file. */

import * as vscode from "vscode";
import { requireVersion } from "../documents.ts";
import type { ParseInput } from "../protocol.ts";
import type { ServerManager } from "../server/manager.ts";

/** Asks for a file name and writes the tree of rank `index`, always in the light theme. */
export async function exportSvg(
  server: ServerManager,
  document: vscode.TextDocument,
  { region, sentence, start }: ParseInput,
  index: number,
): Promise<void> {
  const displayedVersion = document.version;
  const params = { region, sentence, start, index, theme: "light" } as const;
  const { parses } = await server.sendRequest("skeleta/preview", document, params);
  requireVersion(document, displayedVersion);
  const [parse] = parses;
  if (!parse) throw new Error("The sentence has no parse tree to export.");

  const outputUri = await vscode.window.showSaveDialog({
    title: "Export Tree",
    filters: { SVG: ["svg"] },
    defaultUri:
      document.uri.scheme !== "file"
        ? undefined
        : vscode.Uri.joinPath(document.uri, "..", `parse-${index + 1}.svg`),
  });
  if (outputUri) await vscode.workspace.fs.writeFile(outputUri, Buffer.from(parse.svg));
}
