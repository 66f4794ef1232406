/** The Follow the cursor checkbox, and Save as Example with its prompt for a rejected sentence. */

import { useState } from "preact/hooks";
import type { PreviewState } from "../../src/preview/messages.ts";
import type { Preview } from "../../src/protocol.ts";
import { CommandButton } from "../CommandButton.tsx";
import { useDispatch } from "./dispatch.ts";

export function Toolbar({ state: { followsCursor, isLoading, result } }: { state: PreviewState }) {
  const dispatch = useDispatch();
  // The prompt belongs to one result, so it closes when the sentence or the grammar changes.
  const [promptResultId, setPromptResultId] = useState<number>();
  const preview = isLoading ? undefined : result?.preview;

  const saveExample = (shouldParse?: boolean) => {
    setPromptResultId(undefined);
    dispatch({ type: "saveExample", shouldParse });
  };
  const handleSave = () => {
    if (preview?.failure) setPromptResultId(result?.id);
    // The count of an undecided result is a lower bound, so the example must not expect it.
    else if (preview?.undecided) saveExample(true);
    else saveExample();
  };

  return (
    <>
      <div class="row">
        <label class="flex-grow">
          <input
            type="checkbox"
            checked={followsCursor}
            onChange={() => dispatch({ type: "setFollowsCursor", followsCursor: !followsCursor })}
          />
          Follow the cursor
        </label>
        <CommandButton disabled={!preview || !isSavable(preview)} onActivate={handleSave}>
          Save as Example
        </CommandButton>
      </div>
      {preview && promptResultId === result?.id && (
        <div class="row" role="group" aria-label="Expected result">
          <strong>Should this sentence parse?</strong>
          <CommandButton onActivate={() => saveExample(true)}>Yes</CommandButton>
          <CommandButton onActivate={() => saveExample(false)}>No</CommandButton>
          <button class="link" onClick={() => setPromptResultId(undefined)}>
            Cancel
          </button>
        </div>
      )}
    </>
  );
}

/** An empty field is an example only if ε parses. An undecided result has no `failure`. */
function isSavable({ parses, failure, words }: Preview): boolean {
  return parses.length > 0 || (failure !== null && words.length > 0);
}
