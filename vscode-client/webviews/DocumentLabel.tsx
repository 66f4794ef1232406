/** Names the file that a panel is about, and the version of its text. */

import type { DocumentVersion } from "../src/webviewMessages.ts";

interface DocumentLabelProps {
  path: string;
  /** Omitted while the panel has no result. */
  documentVersion?: DocumentVersion;
}

export function DocumentLabel({ path, documentVersion }: DocumentLabelProps) {
  return (
    <p class="document-version">
      <strong>{path}</strong>{" "}
      {documentVersion && (
        <span class="secondary" title="The version is 1 when the file opens. Each edit adds 1.">
          {`· version ${documentVersion.version}, ${documentVersion.isDirty ? "unsaved" : "saved"}`}
        </span>
      )}
    </p>
  );
}
