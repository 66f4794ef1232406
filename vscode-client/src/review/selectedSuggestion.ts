/** A suggestion that follows the user's selection of steps. The server verifies each selection. */

import * as vscode from "vscode";
import { getErrorMessage } from "../notifications.ts";
import type { StepSelection, Suggestion } from "../protocol.ts";
import type { ReviewState } from "./messages.ts";
import { Selection, type SelectionChange } from "./selection.ts";

type RequestSuggestion = (
  selection: StepSelection,
  token: vscode.CancellationToken,
) => Promise<Suggestion>;

export class SelectedSuggestion {
  /** The result for the last selection that was verified. */
  suggestion: Suggestion;
  private readonly fullSuggestion: Suggestion;
  private readonly selection: Selection;
  private readonly requestSuggestion: RequestSuggestion;
  private readonly handleChange: () => void;
  private pendingRequest?: { source: vscode.CancellationTokenSource; completion: Promise<void> };
  private error?: string;

  constructor(
    suggestion: Suggestion,
    requestSuggestion: RequestSuggestion,
    handleChange: () => void,
  ) {
    this.suggestion = this.fullSuggestion = suggestion;
    this.selection = new Selection(suggestion.steps);
    this.requestSuggestion = requestSuggestion;
    this.handleChange = handleChange;
  }

  /** Applies `change` at once, and replaces any running request by one for the new selection. */
  applyChange(change: SelectionChange): void {
    this.selection.applyChange(change);
    this.pendingRequest?.source.cancel();
    const source = new vscode.CancellationTokenSource();
    this.error = undefined;
    this.pendingRequest = { source, completion: this.verifySelection(source.token) };
    this.handleChange();
  }

  /** Resolves to the result for the current selection, or to undefined if that is invalid. */
  async waitForSuggestion(): Promise<Suggestion | undefined> {
    while (this.pendingRequest) await this.pendingRequest.completion;
    return this.error === undefined ? this.suggestion : undefined;
  }

  getState(): Omit<ReviewState, "reviewId" | "documentVersion" | "isStale"> {
    const { before, after, lowerBound, minimal, notes } = this.suggestion;
    const verifiedSteps = new Map(this.suggestion.steps.map((step) => [step.id, step]));
    const steps = this.fullSuggestion.steps.map((fullStep) => {
      const step = verifiedSteps.get(fullStep.id) ?? fullStep;
      const names = this.selection.getNames(step.id) ?? step.names;
      return { ...step, names, isSelected: this.selection.hasStep(step.id) };
    });
    const isVerifying = this.pendingRequest !== undefined;
    return { before, after, lowerBound, minimal, notes, steps, isVerifying, error: this.error };
  }

  dispose(): void {
    this.pendingRequest?.source.cancel();
    this.pendingRequest = undefined;
  }

  private async verifySelection(token: vscode.CancellationToken): Promise<void> {
    try {
      const suggestion = await this.requestSuggestion(this.selection.toParams(), token);
      if (token.isCancellationRequested) return;
      this.suggestion = suggestion;
    } catch (error) {
      if (token.isCancellationRequested) return;
      this.error = getErrorMessage(error);
    }
    this.pendingRequest = undefined;
    this.handleChange();
  }
}
