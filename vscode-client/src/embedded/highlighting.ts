/**
 * Colors the grammars in Python strings with the server's tokens.
 *
 * It uses decorations, because VS Code takes semantic tokens from one provider only, and a TextMate
 * injection cannot tell which variables reach a loader.
 */

import * as vscode from "vscode";
import { isHost } from "../documents.ts";
import type { ServerManager } from "../server/manager.ts";

/** The color of each token type. A terminal keeps the color of the Python string. */
const COLOR_IDS: Record<string, string> = {
  function: "skeleta.nonterminalForeground",
  type: "skeleta.preterminalForeground",
  variable: "editor.foreground",
  number: "skeleta.weightForeground",
  comment: "skeleta.commentForeground",
};

/** The number of integers that encode one semantic token. */
const TOKEN_LENGTH = 5;

export function registerHostHighlighting(server: ServerManager): vscode.Disposable {
  const decorationTypes = new Map(
    Object.entries(COLOR_IDS).map(([tokenType, colorId]) => [
      tokenType,
      vscode.window.createTextEditorDecorationType({
        color: new vscode.ThemeColor(colorId),
        rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      }),
    ]),
  );

  const updateEditor = async (editor: vscode.TextEditor) => {
    const { document } = editor;
    const { version } = document;
    const tokens = isHost(document) ? await server.requestSemanticTokens(document) : undefined;
    // A later version has its own status notification.
    if (document.version !== version) return;
    const rangesByType = tokens && decodeTokens(tokens.data, tokens.tokenTypes);
    for (const [tokenType, decorationType] of decorationTypes) {
      editor.setDecorations(decorationType, rangesByType?.get(tokenType) ?? []);
    }
  };

  return vscode.Disposable.from(
    ...decorationTypes.values(),
    vscode.window.onDidChangeVisibleTextEditors((editors) => {
      for (const editor of editors) void updateEditor(editor);
    }),
    server.onDidReceiveStatus(({ uri }) => {
      for (const editor of vscode.window.visibleTextEditors) {
        const { document } = editor;
        if (isHost(document) && document.uri.toString() === uri) void updateEditor(editor);
      }
    }),
  );
}

function decodeTokens(data: number[], tokenTypes: string[]): Map<string, vscode.Range[]> {
  const rangesByType = new Map(tokenTypes.map((tokenType) => [tokenType, [] as vscode.Range[]]));
  let line = 0;
  let column = 0;
  for (let index = 0; index < data.length; index += TOKEN_LENGTH) {
    const [lineDelta = 0, columnDelta = 0, length = 0, typeIndex = 0] = data.slice(
      index,
      index + TOKEN_LENGTH,
    );
    line += lineDelta;
    column = lineDelta === 0 ? column + columnDelta : columnDelta;
    const range = new vscode.Range(line, column, line, column + length);
    rangesByType.get(tokenTypes[typeIndex] ?? "")?.push(range);
  }
  return rangesByType;
}
