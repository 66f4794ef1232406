/** The server's lifecycle: it starts on demand, and restarts after a crash or a settings change. */

import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { SemanticTokensRequest } from "vscode-languageclient/node";
import { getErrorMessage, showError } from "../notifications.ts";
import type { AnalysisStatus, ExampleResults, Region, Requests } from "../protocol.ts";
import { PROGRAM_SETTING_IDS, resolveServerCommand } from "../setup/serverCommand.ts";
import { SkeletaClient } from "./client.ts";
import { getExplicitSettings, getTheme } from "./settings.ts";

/** After this many crashes within `CRASH_WINDOW_MINUTES`, the server waits for a manual restart. */
const MAX_CRASH_COUNT = 4;
const CRASH_WINDOW_MINUTES = 3;

export type ServerState = "starting" | "running" | "failed";

export class ServerManager {
  private readonly stateEmitter = new vscode.EventEmitter<ServerState>();
  private readonly statusEmitter = new vscode.EventEmitter<AnalysisStatus>();
  private readonly examplesEmitter = new vscode.EventEmitter<ExampleResults>();
  readonly onDidChangeState = this.stateEmitter.event;
  readonly onDidReceiveStatus = this.statusEmitter.event;
  readonly onDidReceiveExamples = this.examplesEmitter.event;

  private readonly context: vscode.ExtensionContext;
  private readonly log: vscode.LogOutputChannel;
  /** The last start attempt. It stays set after a failure, so that only `restart` retries. */
  private session?: { client: Promise<SkeletaClient>; abortController: AbortController };
  private runningClient?: SkeletaClient;
  private crashTimes: number[] = [];

  constructor(context: vscode.ExtensionContext, log: vscode.LogOutputChannel) {
    this.context = context;
    this.log = log;
    context.subscriptions.push(
      vscode.window.onDidChangeActiveColorTheme(() =>
        this.sendNotification("skeleta/theme", { theme: getTheme() }),
      ),
      vscode.workspace.onDidChangeConfiguration((event) => this.handleSettingsChange(event)),
    );
  }

  /** Starts the server unless a start was already attempted. A failure is shown, and rejects. */
  start(): Promise<SkeletaClient> {
    if (!this.session) {
      const abortController = new AbortController();
      this.session = { client: this.launchServer(abortController), abortController };
      // `launchServer` has shown the failure, so callers need not handle the rejection.
      this.session.client.catch(() => undefined);
    }
    return this.session.client;
  }

  async restart(): Promise<void> {
    await this.stop();
    void this.start();
  }

  async stop(): Promise<void> {
    const { session, runningClient } = this;
    this.runningClient = undefined;
    // If the shutdown request fails, the abort kills the process.
    await runningClient?.stop().catch(() => undefined);
    session?.abortController.abort();
    if (this.session === session) this.session = undefined;
  }

  /**
   * Sends a `skeleta/*` request about `document`, after starting the server if necessary.
   *
   * @throws An error whose message is meant for the user.
   */
  async sendRequest<Method extends keyof Requests>(
    method: Method,
    document: vscode.TextDocument,
    params: Requests[Method]["params"] & { region?: Region },
    token = new vscode.CancellationTokenSource().token,
  ): Promise<Requests[Method]["result"]> {
    const client = await this.start();
    // If the caller is handling a document event, the client's listener must send `didOpen` first.
    await setImmediate();
    try {
      return await client.sendRequest(method, { uri: document.uri.toString(), ...params }, token);
    } catch (error) {
      throw new Error(capitalizeFirstWord(getErrorMessage(error)), { cause: error });
    }
  }

  /** Returns the tokens of `document` and their legend, unless the server does not have it open. */
  async requestSemanticTokens(
    document: vscode.TextDocument,
  ): Promise<{ data: number[]; tokenTypes: string[] } | undefined> {
    const client = this.runningClient;
    const legend = client?.initializeResult?.capabilities.semanticTokensProvider?.legend;
    const tokens = await client
      ?.sendRequest(SemanticTokensRequest.type, { textDocument: { uri: document.uri.toString() } })
      .catch(() => undefined);
    return tokens && legend ? { data: tokens.data, tokenTypes: legend.tokenTypes } : undefined;
  }

  private sendNotification(method: string, params: object): void {
    this.runningClient
      ?.sendNotification(method, params)
      .catch((error: unknown) => this.log.warn(getErrorMessage(error)));
  }

  private async launchServer(abortController: AbortController): Promise<SkeletaClient> {
    const processContext = {
      cwd: this.context.globalStorageUri.fsPath,
      env: process.env,
      signal: abortController.signal,
      logLine: (line: string) => this.log.info(line),
    };
    this.stateEmitter.fire("starting");
    try {
      const wheelDirectory = this.context.asAbsolutePath("assets/wheel");
      const command = await resolveServerCommand(wheelDirectory, processContext);
      const client: SkeletaClient = new SkeletaClient(command, processContext, this.log, () =>
        this.handleExit(client),
      );
      client.onNotification("skeleta/status", (status: AnalysisStatus) =>
        this.statusEmitter.fire(status),
      );
      client.onNotification("skeleta/examples", (results: ExampleResults) =>
        this.examplesEmitter.fire(results),
      );
      await client.connect();
      this.runningClient = client;
      this.stateEmitter.fire("running");
      return client;
    } catch (error) {
      if (!abortController.signal.aborted) void this.reportFailure(getErrorMessage(error));
      abortController.abort();
      throw new Error("Skeleta is not running. Run Skeleta: Restart Server to try again.", {
        cause: error,
      });
    }
  }

  private handleSettingsChange(event: vscode.ConfigurationChangeEvent): void {
    if (this.session && PROGRAM_SETTING_IDS.some((id) => event.affectsConfiguration(id))) {
      void this.restart();
    } else if (event.affectsConfiguration("skeleta")) {
      const settings = { skeleta: getExplicitSettings() };
      this.sendNotification("workspace/didChangeConfiguration", { settings });
    }
  }

  private handleExit(client: SkeletaClient): void {
    if (client !== this.runningClient) return;
    this.runningClient = undefined;
    const now = Date.now();
    const windowStart = now - CRASH_WINDOW_MINUTES * 60_000;
    this.crashTimes = [...this.crashTimes.filter((time) => time > windowStart), now];
    if (this.crashTimes.length < MAX_CRASH_COUNT) {
      void this.restart();
    } else {
      void this.reportFailure(
        `The Skeleta server crashed ${this.crashTimes.length} times in ${CRASH_WINDOW_MINUTES} ` +
          "minutes and was not restarted. See the log for its output.",
      );
    }
  }

  private async reportFailure(message: string): Promise<void> {
    this.log.error(message);
    this.stateEmitter.fire("failed");
    switch (await showError(message, "Retry", "Settings", "Show Log")) {
      case "Retry":
        return this.restart();
      case "Show Log":
        return this.log.show();
      case "Settings": {
        const searchQuery = `@id:${PROGRAM_SETTING_IDS.join(",")}`;
        await vscode.commands.executeCommand("workbench.action.openSettings", searchQuery);
      }
    }
  }
}

/** Server messages start in lowercase, to follow "error:". A leading file name is left unchanged. */
function capitalizeFirstWord(message: string): string {
  return message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
