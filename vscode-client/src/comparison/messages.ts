/** The messages between the extension and the comparison panel's webview. */

import type { Comparison } from "../protocol.ts";
import type { DocumentVersion } from "../webviewMessages.ts";

export interface ComparisonState {
  comparison: Comparison;
  /** The text that was compared with the revision. */
  documentVersion: DocumentVersion;
  /** Whether the file has changed or closed since then. */
  isOutdated: boolean;
}

export type ComparisonAction =
  { type: "reveal"; isInRevision: boolean; line: number } | { type: "compareAgain" };
