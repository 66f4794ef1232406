/** Shows the example lines of open grammars as tests. The server pushes results after each edit. */

import * as vscode from "vscode";
import { findOpenDocument, getFileName, toEditorRange } from "./documents.ts";
import { escapeLabel } from "./escapeLabel.ts";
import { getErrorMessage } from "./notifications.ts";
import type { ExampleResult, ExampleResults } from "./protocol.ts";
import type { ServerManager } from "./server/manager.ts";

interface TestResult {
  test: vscode.TestItem;
  example: ExampleResult;
}

export class TestExplorer {
  private readonly server: ServerManager;
  private readonly controller = vscode.tests.createTestController("skeleta", "Grammar examples");
  /** The last reported result of each test, so that an edit that changes none adds no test run. */
  private readonly reportedResults = new WeakMap<vscode.TestItem, ExampleResult>();
  private readonly coverageDetails = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();

  constructor(server: ServerManager, { subscriptions }: vscode.ExtensionContext) {
    this.server = server;
    this.controller.createRunProfile(
      "Run",
      vscode.TestRunProfileKind.Run,
      (request, token) => this.runTests(request, token),
      true,
    );
    const coverageProfile = this.controller.createRunProfile(
      "Rule Coverage",
      vscode.TestRunProfileKind.Coverage,
      (request, token) => this.runTests(request, token),
      true,
    );
    coverageProfile.loadDetailedCoverage = (_run, fileCoverage) =>
      Promise.resolve(this.coverageDetails.get(fileCoverage) ?? []);
    subscriptions.push(
      this.controller,
      server.onDidReceiveExamples((results) => this.handlePushedResults(results)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) =>
        this.controller.items.delete(uri.toString()),
      ),
    );
  }

  private handlePushedResults(results: ExampleResults): void {
    const testResults = this.updateTests(results);
    if (testResults.every((result) => this.isReported(result))) return;

    const tests = testResults.map(({ test }) => test);
    // A run with `continuous` and `preserveFocus` opens neither the results panel nor a peek view.
    const request = new vscode.TestRunRequest(tests, undefined, undefined, true, true);
    const run = this.controller.createTestRun(request, "Grammar examples", false);
    for (const result of testResults) this.reportResult(run, result);
    run.end();
  }

  private async runTests(
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const run = this.controller.createTestRun(request);
    for (const [uri, fileItem] of [...this.controller.items]) {
      const fileTests = Array.from(fileItem.children, ([, test]) => test);
      const requestedTests = fileTests.filter((test) => isRequested(request, test));
      const document = findOpenDocument(uri);
      if (!document || requestedTests.length === 0) continue;

      for (const test of requestedTests) run.started(test);
      try {
        const results = await this.server.sendRequest("skeleta/runExamples", document, {}, token);
        const requestedResults = this.updateTests(results).filter(({ test }) =>
          isRequested(request, test),
        );
        for (const result of requestedResults) this.reportResult(run, result);
        if (request.profile?.kind === vscode.TestRunProfileKind.Coverage) {
          await this.reportCoverage(run, document, requestedResults, token);
        }
      } catch (error) {
        if (token.isCancellationRequested) break;
        run.errored(fileItem, new vscode.TestMessage(getErrorMessage(error)));
      }
    }
    run.end();
  }

  /**
   * Replaces the tests of one file, and pairs each with its result. A test's id depends on its
   * sentence and not on its line, so it survives edits. Results for an old version are ignored.
   */
  private updateTests({ uri, version, examples }: ExampleResults): TestResult[] {
    const document = findOpenDocument(uri);
    if (document?.version !== version) return [];
    if (examples.length === 0) {
      this.controller.items.delete(uri);
      return [];
    }

    const fileItem =
      this.controller.items.get(uri) ??
      this.controller.createTestItem(uri, escapeLabel(getFileName(document.uri)), document.uri);
    const countByLabel = new Map<string, number>();
    const results = examples.map((example) => {
      const label = formatTestLabel(example);
      const occurrenceIndex = countByLabel.get(label) ?? 0;
      countByLabel.set(label, occurrenceIndex + 1);
      const id = JSON.stringify([label, occurrenceIndex]);
      const test =
        fileItem.children.get(id) ??
        this.controller.createTestItem(id, escapeLabel(label), document.uri);
      test.range = toEditorRange(example.range);
      test.description = escapeLabel(example.message);
      return { test, example };
    });
    fileItem.children.replace(results.map(({ test }) => test));
    this.controller.items.add(fileItem);
    return results;
  }

  /** Reports each rule as a statement, executed once by each of the examples that uses it. */
  private async reportCoverage(
    run: vscode.TestRun,
    document: vscode.TextDocument,
    results: TestResult[],
    token: vscode.CancellationToken,
  ): Promise<void> {
    const lines = results.map(({ example }) => example.range.start.line);
    const { rules, undecided } = await this.server.sendRequest(
      "skeleta/coverage",
      document,
      { lines },
      token,
    );
    if (undecided > 0)
      run.appendOutput(`Undecided examples left out of the coverage: ${undecided}\r\n`);
    const details = rules.map(
      ({ range, sentenceCount }) =>
        new vscode.StatementCoverage(sentenceCount, toEditorRange(range)),
    );
    const fileCoverage = vscode.FileCoverage.fromDetails(document.uri, details);
    this.coverageDetails.set(fileCoverage, details);
    run.addCoverage(fileCoverage);
  }

  private isReported({ test, example }: TestResult): boolean {
    const reportedResult = this.reportedResults.get(test);
    return reportedResult?.passed === example.passed && reportedResult.message === example.message;
  }

  private reportResult(run: vscode.TestRun, { test, example }: TestResult): void {
    this.reportedResults.set(test, example);
    // VS Code would draw a failure's `TestMessage` over the inlay hint, so it goes to the output.
    run.appendOutput(`${test.label}: ${example.message}\r\n`, undefined, test);
    if (example.passed === null) run.skipped(test);
    else if (example.passed) run.passed(test);
    else run.failed(test, []);
  }
}

function formatTestLabel({ start, sentence }: ExampleResult): string {
  const text = sentence || "ε";
  return start ? `${start}: ${text}` : text;
}

function isRequested({ include, exclude }: vscode.TestRunRequest, test: vscode.TestItem): boolean {
  const isTestOrFile = (item: vscode.TestItem) => item === test || item === test.parent;
  const isIncluded = include?.some(isTestOrFile) ?? true;
  return isIncluded && !exclude?.some(isTestOrFile);
}
