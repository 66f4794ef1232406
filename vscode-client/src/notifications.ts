/** Notifications. A message can quote a grammar, so every message is escaped. */

import * as vscode from "vscode";
import { escapeLabel } from "./escapeLabel.ts";

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows `message` with one button per item of `actions`, and resolves to the clicked item. */
export function showError(message: string, ...actions: string[]): Thenable<string | undefined> {
  return vscode.window.showErrorMessage(escapeLabel(message), ...actions);
}

export function showInformation(message: string): void {
  void vscode.window.showInformationMessage(escapeLabel(message));
}

/** Shows the error of a failed user action. Cancellation is not a failure and shows nothing. */
export function reportError(error: unknown): void {
  if (!(error instanceof vscode.CancellationError)) void showError(getErrorMessage(error));
}

/**
 * Runs `task` under a cancelable progress notification.
 *
 * @throws `vscode.CancellationError` as soon as the user cancels.
 */
export async function runWithProgress<Result>(
  title: string,
  task: (token: vscode.CancellationToken) => Promise<Result>,
): Promise<Result> {
  const options = {
    title: escapeLabel(title),
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  return vscode.window.withProgress(
    options,
    (_progress, token) =>
      new Promise<Result>((resolve, reject) => {
        token.onCancellationRequested(() => reject(new vscode.CancellationError()));
        task(token).then(resolve, reject);
      }),
  );
}
