/**
 * The extension's side of a webview in `webviews/`.
 *
 * The extension owns the state and posts all of it after each change. The webview renders the state
 * and posts an action for each user input.
 */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { reportError } from "./notifications.ts";

interface WebviewOptions<State, Action> {
  /** The webview's bundled script. Its style sheet has the same name, with `.css`. */
  scriptUri: vscode.Uri;
  getState: () => State | undefined;
  handleAction: (action: Action) => Promise<void>;
}

export class WebviewHost<State, Action> {
  private readonly webview: vscode.Webview;
  private readonly getState: () => State | undefined;

  constructor(webview: vscode.Webview, options: WebviewOptions<State, Action>) {
    const { scriptUri, getState, handleAction } = options;
    this.webview = webview;
    this.getState = getState;
    webview.options = {
      enableScripts: true,
      localResourceRoots: [vscode.Uri.joinPath(scriptUri, "..")],
    };
    webview.html = buildHtml(webview.asWebviewUri(scriptUri).toString());
    webview.onDidReceiveMessage((message: Action | "ready") => {
      if (message === "ready") this.postState();
      else handleAction(message).catch(reportError);
    });
  }

  postState(): void {
    void this.webview.postMessage(this.getState());
  }
}

/** The content security policy allows only the script at `scriptUrl` and its style sheet. */
function buildHtml(scriptUrl: string): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
  ].join("; ");
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link nonce="${nonce}" rel="stylesheet" href="${scriptUrl.replace(/\.js$/, ".css")}">
    <script nonce="${nonce}" defer src="${scriptUrl}"></script>
  </head>
  <body></body>
</html>`;
}
