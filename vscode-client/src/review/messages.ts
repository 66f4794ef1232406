/** The messages between the extension and the review's webview. */

import type { MinimizationStep, Range, Suggestion } from "../protocol.ts";
import type { DocumentVersion } from "../webviewMessages.ts";
import type { SelectionChange } from "./selection.ts";

export interface ReviewStep extends MinimizationStep {
  isSelected: boolean;
}

export interface ReviewState extends Pick<
  Suggestion,
  "before" | "after" | "lowerBound" | "minimal" | "notes"
> {
  /** Unique within the window. An action names its review, and is ignored if that has ended. */
  reviewId: number;
  /** The text that the suggestion was computed from. */
  documentVersion: DocumentVersion;
  /** Whether the grammar's text differs from that text. */
  isStale: boolean;
  /** All steps of the full suggestion. The other fields describe the last verified selection. */
  steps: ReviewStep[];
  isVerifying: boolean;
  /** Why the current selection cannot be applied. */
  error?: string;
}

export type ReviewAction = { reviewId: number } & (
  | { type: "apply" | "discard" | "minimizeAgain" }
  | { type: "reveal"; range: Range }
  | SelectionChange
);
