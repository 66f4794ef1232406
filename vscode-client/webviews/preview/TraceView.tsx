/** The steps of a parser's search. Selecting a step selects its rule in the editor. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Trace } from "../../src/protocol.ts";
import { ServerMessage } from "../ServerMessage.tsx";
import { useDispatch } from "./dispatch.ts";
import { PagerButton } from "./PagerButton.tsx";
import { TokenList } from "./TokenList.tsx";

const FAILED_STEP_KINDS = ["mismatch", "cut", "reject"];

export function TraceView({ trace, tokens }: { trace: Trace; tokens: string[] }) {
  const { steps, truncated } = trace;
  const dispatch = useDispatch();
  const [requestedIndex, setRequestedIndex] = useState(0);
  const listRef = useRef<HTMLOListElement>(null);
  const lastIndex = steps.length - 1;
  // An edit to the grammar can shorten the trace.
  const currentIndex = Math.min(requestedIndex, lastIndex);
  useLayoutEffect(() => {
    listRef.current?.children[currentIndex]?.scrollIntoView({ block: "nearest" });
  }, [currentIndex]);

  const currentStep = steps[currentIndex];
  if (!currentStep) return null;
  const selectStep = (index: number) => {
    setRequestedIndex(index);
    const range = steps[index]?.range;
    if (range) dispatch({ type: "reveal", range, focusEditor: false });
  };
  const hasPrevious = currentIndex > 0;
  const hasNext = currentIndex < lastIndex;

  return (
    <div class="trace">
      <div class="row">
        <span class="pager">
          <PagerButton
            label="First step"
            icon="first"
            isEnabled={hasPrevious}
            onClick={() => selectStep(0)}
          />
          <PagerButton
            label="Previous step"
            icon="previous"
            isEnabled={hasPrevious}
            onClick={() => selectStep(currentIndex - 1)}
          />
          <PagerButton
            label="Next step"
            icon="next"
            isEnabled={hasNext}
            onClick={() => selectStep(currentIndex + 1)}
          />
          <PagerButton
            label="Last step"
            icon="last"
            isEnabled={hasNext}
            onClick={() => selectStep(lastIndex)}
          />
        </span>
        <input
          class="flex-grow"
          type="range"
          aria-label="Step"
          max={lastIndex}
          value={currentIndex}
          onInput={(event) => selectStep(event.currentTarget.valueAsNumber)}
        />
        <span class="step-counter" role="status">
          Step {currentIndex + 1} of {steps.length}
        </span>
      </div>
      <dl>
        <dt class="secondary">Input</dt>
        <dd>
          <TokenList
            tokens={tokens}
            consumedCount={currentStep.position}
            isRejected={currentStep.kind === "mismatch"}
          />
        </dd>
        <dt class="secondary">Stack</dt>
        <dd class="symbol-list">
          {currentStep.stack.map((symbol) => (
            <code>{symbol}</code>
          ))}
          {currentStep.stack.length === 0 && <span class="secondary">empty</span>}
        </dd>
      </dl>
      <ol class="step-list" ref={listRef} aria-label="Steps">
        {steps.map(({ kind, text }, index) => (
          <li>
            <button
              tabIndex={-1}
              aria-current={index === currentIndex}
              onClick={() => selectStep(index)}
            >
              <span class={`step-kind ${FAILED_STEP_KINDS.includes(kind) ? "failed" : kind}`}>
                {kind}
              </span>
              <span>
                <ServerMessage text={text} />
              </span>
            </button>
          </li>
        ))}
      </ol>
      {truncated && (
        <p class="warning">The trace is truncated to its first {steps.length} steps.</p>
      )}
    </div>
  );
}
