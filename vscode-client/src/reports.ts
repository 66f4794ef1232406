/** The commands whose result is a read-only text document. */

import { randomInt } from "node:crypto";
import * as vscode from "vscode";
import { getFileName } from "./documents.ts";
import { runWithProgress } from "./notifications.ts";
import type { Region } from "./protocol.ts";
import type { ReadOnlyDocuments } from "./readOnlyDocuments.ts";
import type { ServerManager } from "./server/manager.ts";

const MAX_SENTENCE_COUNT = 100;

/** Asks for an order, and lists up to `MAX_SENTENCE_COUNT` sentences of `document`. */
export async function showGeneratedSentences(
  server: ServerManager,
  readOnlyDocuments: ReadOnlyDocuments,
  document: vscode.TextDocument,
  region: Region,
): Promise<void> {
  const order = await vscode.window.showQuickPick(
    [
      { label: "Shortest first", seed: undefined },
      {
        label: "At random",
        description: "weighted by the rule probabilities, if any",
        seed: randomInt(2 ** 31),
      },
    ],
    { title: `Generate up to ${MAX_SENTENCE_COUNT} sentences` },
  );
  if (!order) return;

  const params = { region, count: MAX_SENTENCE_COUNT, seed: order.seed };
  const { version, sentences } = await runWithProgress("Generating sentences", (token) =>
    server.sendRequest("skeleta/generate", document, params, token),
  );
  if (sentences.length === 0) throw new Error(`${getFileName(document.uri)} derives no sentence.`);
  const title = `${formatVersionedName(document, version)} sentences`;
  await readOnlyDocuments.showText(title, sentences.join("\n"));
}

function formatVersionedName({ uri }: vscode.TextDocument, version: number): string {
  return `${getFileName(uri)} (version ${version})`;
}
