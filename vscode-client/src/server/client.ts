/** One server process and the language client that is connected to it. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import type * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient } from "vscode-languageclient/node";
import { DOCUMENT_SELECTOR } from "../documents.ts";
import { HOST_MIDDLEWARE, registerHostFeatures } from "../embedded/features.ts";
import { type Command, type ProcessContext, SetupError } from "../setup/process.ts";
import { getExplicitSettings, getTheme } from "./settings.ts";

const START_TIMEOUT_SECONDS = 120;

/** The only commands that a link in the server's Markdown may run. */
const ALLOWED_LINK_COMMANDS = ["skeleta.minimize", "skeleta.preview"];

export class SkeletaClient extends LanguageClient {
  /**
   * @param command Runs skeleta's command line. `serve` is appended to it.
   * @param context Aborting its signal kills the server process.
   * @param onDidExit Called if the process exits without a call to `stop`.
   */
  constructor(
    command: Command,
    context: ProcessContext,
    outputChannel: vscode.LogOutputChannel,
    onDidExit: () => void,
  ) {
    const spawnServer = async () => {
      const [program, ...args] = command;
      const child = spawn(program, [...args, "serve"], {
        cwd: context.cwd,
        env: context.env,
        signal: context.signal,
        killSignal: "SIGKILL",
        windowsHide: true,
      });
      child.on("error", (error) => outputChannel.debug(error.message));
      await once(child, "spawn");
      return child;
    };
    super("skeleta", "Skeleta", spawnServer, {
      documentSelector: DOCUMENT_SELECTOR,
      middleware: HOST_MIDDLEWARE,
      outputChannel,
      markdown: { isTrusted: { enabledCommands: ALLOWED_LINK_COMMANDS } },
      initializationOptions: () => ({
        pictures: true,
        commands: true,
        theme: getTheme(),
        settings: getExplicitSettings(),
      }),
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          onDidExit();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
  }

  /**
   * Starts and initializes the server.
   *
   * @throws `SetupError` if that fails or takes more than `START_TIMEOUT_SECONDS`.
   */
  async connect(): Promise<void> {
    const timeout = once(AbortSignal.timeout(START_TIMEOUT_SECONDS * 1000), "abort");
    await Promise.race([this.start(), timeout]).catch((error: unknown) =>
      this.error("The server failed to start", error),
    );
    if (!this.isRunning()) {
      throw new SetupError("The Skeleta server did not start. See the log for its output.");
    }
    registerHostFeatures(this);
  }

  /** Logs without a notification. The library's would duplicate `ServerManager`'s, without Retry. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
