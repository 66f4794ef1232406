/** Resolves the server's command from the user's settings, and shows an installation's progress. */

import { mkdir, readdir } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
import { parseProgramSetting, resolveConfiguredSkeleta } from "./configuredProgram.ts";
import { VirtualEnvironment } from "./environment.ts";
import { type Command, type ProcessContext, SetupError } from "./process.ts";
import { getPythonCandidates } from "./python.ts";

/** Both settings have machine scope, so VS Code never reads them from a workspace. */
export const PROGRAM_SETTING_IDS = ["skeleta.path", "skeleta.python"];

/**
 * Returns the command in `skeleta.path`, or else that of the private environment, into which the
 * wheel in `wheelDirectory` is installed if necessary.
 */
export async function resolveServerCommand(
  wheelDirectory: string,
  context: ProcessContext,
): Promise<Command> {
  const [skeletaSetting, pythonSetting] = PROGRAM_SETTING_IDS.map((id) =>
    vscode.workspace.getConfiguration().get<string | null>(id)?.trim(),
  );
  await mkdir(context.cwd, { recursive: true });
  if (skeletaSetting) return resolveConfiguredSkeleta(skeletaSetting, context);

  const [wheelName = ""] = await readdir(wheelDirectory);
  const notification = new InstallNotification();
  const environment = new VirtualEnvironment({
    ...context,
    signal: AbortSignal.any([context.signal, notification.cancelSignal]),
    wheelPath: path.join(wheelDirectory, wheelName),
    pythonCandidates: pythonSetting
      ? [parseProgramSetting(pythonSetting)]
      : getPythonCandidates(process.platform),
    reportProgress: (message) => notification.reportProgress(message),
  });
  try {
    return await environment.ensureInstalled();
  } catch (error) {
    if (!notification.cancelSignal.aborted) throw error;
    throw new SetupError("Setting up Skeleta was canceled.", { cause: error });
  } finally {
    notification.close();
  }
}

/** A cancelable progress notification that opens on the first call to `reportProgress`. */
class InstallNotification {
  private readonly abortController = new AbortController();
  readonly cancelSignal = this.abortController.signal;
  private progress?: vscode.Progress<{ message: string }>;
  private resolveTask?: () => void;

  reportProgress(message: string): void {
    if (!this.progress) this.open();
    this.progress?.report({ message });
  }

  close(): void {
    this.resolveTask?.();
  }

  private open(): void {
    const location = vscode.ProgressLocation.Notification;
    void vscode.window.withProgress(
      { location, title: "Setting up Skeleta", cancellable: true },
      (progress, token) => {
        this.progress = progress;
        token.onCancellationRequested(() => this.abortController.abort());
        return new Promise<void>((resolve) => (this.resolveTask = resolve));
      },
    );
  }
}
