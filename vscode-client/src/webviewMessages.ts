/** Types that the messages of all webviews share. Webviews import this file, so it has no imports. */

/** Identifies the text that a panel's content was computed from. */
export interface DocumentVersion {
  /** The workspace-relative path of the file. */
  path: string;
  /** `TextDocument.version`: 1 when the file opens, and incremented by every edit. */
  version: number;
  /** Whether the text has unsaved changes. */
  isDirty: boolean;
}
