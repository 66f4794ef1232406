/** The messages between the extension and the parse preview's webview. */

import type { ParseInput, Preview, Range, Trace, TraceStrategy } from "../protocol.ts";
import type { DocumentVersion } from "../webviewMessages.ts";

export interface PreviewQuery extends ParseInput {
  /** The rank by probability of the parse tree to show, from 0. */
  index: number;
  /** The rank of the parse tree to compare it with. */
  against: number | null;
  /** The trace to show instead of the parse trees. */
  strategy: TraceStrategy | null;
}

export interface PreviewResult {
  /** Unique within the panel. An action on a result names it, and is ignored if it is outdated. */
  id: number;
  preview: Preview;
  trace?: Trace;
}

/** The part of the state that survives a reload of the window. */
export interface StoredPreview {
  uri: string;
  query: PreviewQuery;
  followsCursor: boolean;
}

export interface PreviewState extends StoredPreview {
  /** Whether a request is pending. `result` or `error` then belongs to the previous request. */
  isLoading: boolean;
  /** The workspace-relative path of the previewed file. */
  path: string;
  /** The text that `result` was computed from. */
  documentVersion?: DocumentVersion;
  result?: PreviewResult;
  error?: string;
}

/** An action on the displayed result. */
export type ResultAction =
  | { type: "reveal"; range: Range; focusEditor: boolean }
  | { type: "saveExample"; shouldParse?: boolean }
  | { type: "copyLatex"; index: number }
  | { type: "exportSvg"; index: number };

/** An action that is valid whichever result is displayed. */
export type QueryAction =
  | { type: "updateQuery"; changes: Partial<PreviewQuery> }
  | { type: "setFollowsCursor"; followsCursor: boolean };

export type PreviewAction = (QueryAction | ResultAction) & { resultId: number | undefined };
