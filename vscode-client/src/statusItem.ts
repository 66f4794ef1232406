/** The language status item: the state of the server, or its analysis of the active grammar. */

import * as vscode from "vscode";
import { DOCUMENT_SELECTOR, HOST_SELECTOR, isGrammar, isHost } from "./documents.ts";
import { escapeLabel } from "./escapeLabel.ts";
import type { AnalysisStatus } from "./protocol.ts";
import type { ServerManager, ServerState } from "./server/manager.ts";

const Severity = vscode.LanguageStatusSeverity;

const SHOW_LOG_COMMAND = { command: "skeleta.showLog", title: "Show Log" };
const RETRY_COMMAND = { command: "skeleta.restart", title: "Retry" };
const REVIEW_COMMAND = { command: "skeleta.minimize", title: "Review" };
const SHOW_PROBLEMS_COMMAND = {
  command: "workbench.actions.view.problems",
  title: "Show Problems",
};
const EDIT_BUDGET_COMMAND = {
  command: "workbench.action.openSettings",
  title: "Raise the Budget",
  arguments: ["skeleta.budget"],
};

type ItemProperties = Partial<
  Pick<vscode.LanguageStatusItem, "text" | "detail" | "busy" | "severity" | "command">
>;

const DEFAULT_PROPERTIES: ItemProperties = {
  text: "Skeleta",
  detail: "",
  busy: false,
  severity: Severity.Information,
  command: SHOW_LOG_COMMAND,
};

const PROPERTIES_BY_ANALYSIS_STATE: Partial<Record<AnalysisStatus["state"], ItemProperties>> = {
  reducible: { command: REVIEW_COMMAND },
  ambiguous: { command: SHOW_PROBLEMS_COMMAND },
  errors: { command: SHOW_PROBLEMS_COMMAND, severity: Severity.Warning },
  "out-of-budget": { command: EDIT_BUDGET_COMMAND, severity: Severity.Warning },
};

/** The item does not wrap, so a longer detail would push its command out of view. */
const MAX_DETAIL_LENGTH = 44;

export function registerStatusItem(server: ServerManager): vscode.Disposable {
  const item = vscode.languages.createLanguageStatusItem("skeleta.status", DOCUMENT_SELECTOR);
  item.name = "Skeleta";
  const statusByUri = new Map<string, AnalysisStatus>();
  let serverState: ServerState = "starting";

  const updateItem = () => {
    const document = vscode.window.activeTextEditor?.document;
    const activeUri = document?.uri.toString() ?? "";
    item.selector =
      document && isHost(document) && isGrammar(document) ? HOST_SELECTOR : DOCUMENT_SELECTOR;
    const properties = computeItemProperties(serverState, statusByUri.get(activeUri));
    Object.assign(item, { ...DEFAULT_PROPERTIES, ...properties });
  };

  return vscode.Disposable.from(
    item,
    vscode.window.onDidChangeActiveTextEditor(updateItem),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => statusByUri.delete(uri.toString())),
    server.onDidChangeState((state) => {
      serverState = state;
      if (state !== "running") statusByUri.clear();
      updateItem();
    }),
    server.onDidReceiveStatus((status) => {
      statusByUri.set(status.uri, status);
      updateItem();
    }),
  );
}

function computeItemProperties(
  serverState: ServerState,
  status: AnalysisStatus | undefined,
): ItemProperties {
  if (serverState === "failed") {
    return { text: "Skeleta is not running", severity: Severity.Error, command: RETRY_COMMAND };
  }
  if (serverState === "starting") return { text: "Starting Skeleta", busy: true };
  if (!status) return {};
  return {
    ...PROPERTIES_BY_ANALYSIS_STATE[status.state],
    text: escapeLabel(status.text),
    detail: escapeLabel(truncateDetail(status.detail)),
    busy: status.busy,
  };
}

/** Truncates `detail` to `MAX_DETAIL_LENGTH` at a word boundary. */
function truncateDetail(detail: string): string {
  if (detail.length <= MAX_DETAIL_LENGTH) return detail;
  return detail.slice(0, MAX_DETAIL_LENGTH).replace(/\W*\S*$/, "…");
}
