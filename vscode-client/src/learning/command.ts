/** Learn a Grammar from Examples. The person is the teacher, so no program of the workspace runs. */

import { existsSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { isGrammar, LANGUAGE_ID } from "../documents.ts";
import { reportError, showInformation } from "../notifications.ts";
import type { LearningAction, LearningState } from "../protocol.ts";
import type { ServerManager } from "../server/manager.ts";
import { loadAnswers, saveAnswers } from "./answerStore.ts";
import { promptForAction } from "./prompts.ts";

const PROGRESS_URI = vscode.Uri.from({ scheme: "skeleta-learning", path: "Grammar so far" });

const EXAMPLES_TEMPLATE = `# Write one sentence per line, with brackets around each phrase and each word.
# Then run "Skeleta: Learn a Grammar from Examples" again.

(((the) (owl)) (hoots))
(((a) (mouse)) ((sees) ((the) (owl))))
`;

export class LearningCommand {
  private readonly server: ServerManager;
  private readonly changeEmitter = new vscode.EventEmitter<vscode.Uri>();
  private progressText = "";

  constructor(server: ServerManager, { subscriptions }: vscode.ExtensionContext) {
    this.server = server;
    subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(PROGRESS_URI.scheme, {
        onDidChange: this.changeEmitter.event,
        provideTextDocumentContent: () => this.progressText,
      }),
    );
  }

  /** Learns from the examples in the active editor. If it has none, opens a template. */
  async run(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || isGrammar(document) || !/^\s*[([]/m.test(document.getText())) {
      const template = { language: "plaintext", content: EXAMPLES_TEMPLATE };
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(template));
      showInformation("Write your examples here, then run the command again.");
      return;
    }
    try {
      await openGrammar(document, await this.askQuestions(document));
    } finally {
      await closeProgress();
    }
  }

  /** Resolves to the grammar's text when the session is complete or the person stops. */
  private async askQuestions(document: vscode.TextDocument): Promise<string> {
    const examples = document.getText();
    const sendAction = (answers: string, action?: LearningAction) =>
      this.server.sendRequest("skeleta/learn", document, { examples, answers, action });

    let state = await sendAction(await loadAnswers(document));
    while (state.screen) {
      await this.showProgress(state);
      const action = await promptForAction(state, state.screen);
      if (!action) break;
      try {
        state = await sendAction(state.answers, action);
        await saveAnswers(document, state.answers);
      } catch (error) {
        reportError(error);
      }
    }
    return state.grammar;
  }

  /** Shows the current grammar beside the examples, followed by the details of the question. */
  private async showProgress({ grammar, screen }: LearningState): Promise<void> {
    const details = screen?.details.map((line) => `# ${line}\n`).join("") ?? "";
    this.progressText = details ? `${grammar}\n${details}` : grammar;
    this.changeEmitter.fire(PROGRESS_URI);
    if (findProgressTabs().length > 0) return;
    const document = await vscode.workspace.openTextDocument(PROGRESS_URI);
    await vscode.window.showTextDocument(
      await vscode.languages.setTextDocumentLanguage(document, LANGUAGE_ID),
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    );
  }
}

function findProgressTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(
      ({ input }) =>
        input instanceof vscode.TabInputText && input.uri.scheme === PROGRESS_URI.scheme,
    );
}

async function closeProgress(): Promise<void> {
  await vscode.window.tabGroups.close(findProgressTabs(), true);
}

/** Opens `text` as an unsaved `.cfg` document, named after `examples` and after no existing file. */
async function openGrammar(examples: vscode.TextDocument, text: string): Promise<void> {
  let document: vscode.TextDocument;
  if (examples.uri.scheme === "file") {
    const { dir: directory, name } = path.parse(examples.uri.fsPath);
    const isUsed = (filePath: string) =>
      existsSync(filePath) ||
      vscode.workspace.textDocuments.some(({ uri }) => uri.fsPath === filePath);
    let filePath = path.join(directory, `${name}.cfg`);
    for (let number = 2; isUsed(filePath); number++) {
      filePath = path.join(directory, `${name}-${number}.cfg`);
    }
    const uri = vscode.Uri.file(filePath).with({ scheme: "untitled" });
    document = await vscode.workspace.openTextDocument(uri);
  } else {
    document = await vscode.workspace.openTextDocument({ language: LANGUAGE_ID });
  }
  const editor = await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
  await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), text));
  await vscode.languages.setTextDocumentLanguage(document, LANGUAGE_ID);
}
