/** The parse trees of a sentence, most probable first: one at a time, or two for comparison. */

import type { PreviewQuery } from "../../src/preview/messages.ts";
import type { Preview, RenderedParse } from "../../src/protocol.ts";
import { CommandButton } from "../CommandButton.tsx";
import { ServerMessage } from "../ServerMessage.tsx";
import { useDispatch } from "./dispatch.ts";
import { PagerButton } from "./PagerButton.tsx";
import { ZoomableTree } from "./ZoomableTree.tsx";

export function ParseList({ preview }: { preview: Preview }) {
  const dispatch = useDispatch();
  const { count, probability, choices, parses } = preview;
  const [left, right] = parses;
  if (!left) return null;

  const updateQuery = (changes: Partial<PreviewQuery>) =>
    dispatch({ type: "updateQuery", changes });
  const adjacentIndex = left.hasNext ? left.index + 1 : left.index - 1;
  // Paging one side to the other side's tree swaps the two, so that they always differ.
  const selectLeft = (index: number) =>
    updateQuery(index === right?.index ? { index, against: left.index } : { index });
  const selectRight = (against: number) =>
    updateQuery(against === left.index ? { index: right?.index, against } : { against });

  return (
    <>
      <div class="row">
        <p class="flex-grow" role="status">
          <strong>{formatTreeCount(preview)}</strong>
          {probability !== null && (
            <span class="secondary"> · total probability {probability}</span>
          )}
        </p>
        {count !== "1" && (
          <label>
            <input
              type="checkbox"
              checked={right !== undefined}
              onChange={() => updateQuery({ against: right ? null : adjacentIndex })}
            />
            Compare two
          </label>
        )}
      </div>
      <div class="parse-list">
        <ParseCard preview={preview} parse={left} onSelect={selectLeft} />
        {right && <ParseCard preview={preview} parse={right} onSelect={selectRight} />}
      </div>
      {choices.length > 0 && (
        <>
          <h2>
            {right
              ? `Where trees ${left.index + 1} and ${right.index + 1} differ`
              : "Where the sentence is ambiguous"}
          </h2>
          <ul class="tree-differences">
            {choices.map((description) => (
              <li>
                <ServerMessage text={description} />
              </li>
            ))}
          </ul>
        </>
      )}
    </>
  );
}

function formatTreeCount({ count, undecided }: Preview): string {
  if (count === "infinite") return "Infinitely many trees";
  const treeCount = count === "1" ? "1 tree" : `${count} trees`;
  return undecided ? `At least ${treeCount}` : treeCount;
}

interface ParseCardProps {
  preview: Preview;
  parse: RenderedParse;
  /** Called with the rank of the tree that should replace `parse`. */
  onSelect: (index: number) => void;
}

function ParseCard({ preview, parse, onSelect }: ParseCardProps) {
  const dispatch = useDispatch();
  const { index, hasNext, probability, share, svg } = parse;
  const title = `Tree ${index + 1}`;
  return (
    <section aria-label={title}>
      <div class="row">
        {preview.count !== "1" && (
          <>
            <span class="pager">
              <PagerButton
                label="Previous tree"
                icon="previous"
                isEnabled={index > 0}
                onClick={() => onSelect(index - 1)}
              />
              {title}
              <PagerButton
                label="Next tree"
                icon="next"
                isEnabled={hasNext}
                onClick={() => onSelect(index + 1)}
              />
            </span>
            <span class="probabilities flex-grow">
              <strong>{share}</strong> <span class="secondary">{probability}</span>
            </span>
          </>
        )}
      </div>
      <ZoomableTree svg={svg} rules={preview.rules}>
        <CommandButton class="link" onActivate={() => dispatch({ type: "exportSvg", index })}>
          Export SVG
        </CommandButton>
        <CommandButton class="link" onActivate={() => dispatch({ type: "copyLatex", index })}>
          Copy as LaTeX
        </CommandButton>
      </ZoomableTree>
    </section>
  );
}
