/** The body of the preview: a sentence's parse trees, its failure or its trace. */

import type { PreviewResult } from "../../src/preview/messages.ts";
import type { TraceStrategy } from "../../src/protocol.ts";
import { FailureView } from "./FailureView.tsx";
import { ParseList } from "./ParseList.tsx";
import { SourceLink } from "./SourceLink.tsx";
import { TraceView } from "./TraceView.tsx";

interface ResultViewProps {
  result: PreviewResult;
  strategy: TraceStrategy | null;
}

export function ResultView({ result: { preview, trace }, strategy }: ResultViewProps) {
  const { words, parses, failure, undecided } = preview;
  const undecidedWarning = undecided && (
    <p class="warning" role="alert">
      The grammar is incomplete: <SourceLink message={undecided.message} range={undecided.range} />
    </p>
  );

  if (words.length === 0 && parses.length === 0) {
    return (
      <>
        {undecidedWarning}
        <p class="secondary">
          Type a sentence above, or put the cursor on an example line such as{" "}
          <code>#&gt; owls hoot</code>.
        </p>
      </>
    );
  }
  if (trace) {
    // The key resets the selected step when the strategy or the sentence changes.
    return (
      <>
        {undecidedWarning}
        <TraceView key={JSON.stringify([strategy, words])} trace={trace} tokens={words} />
      </>
    );
  }
  return (
    <>
      {parses.length === 0 && (
        <p role="status">
          <strong>{undecided ? "Undecided" : "No parse"}</strong>
        </p>
      )}
      {undecidedWarning}
      {failure ? (
        <FailureView failure={failure} preview={preview} />
      ) : (
        <ParseList preview={preview} />
      )}
    </>
  );
}
