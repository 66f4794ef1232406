/** The text field for the sentence, and the nonterminal that it is parsed from. */

import { useLayoutEffect, useState } from "preact/hooks";
import type { ParseInput } from "../../src/protocol.ts";
import { useDispatch } from "./dispatch.ts";

export function SentenceField({ sentence, start }: ParseInput) {
  const dispatch = useDispatch();
  // `sentence` lags behind the keyboard, so the typed text overrides it until the two are equal.
  const [typedText, setTypedText] = useState<string>();
  useLayoutEffect(() => {
    if (typedText === sentence) setTypedText(undefined);
  });
  const updateInput = (changes: Partial<ParseInput>) =>
    dispatch({ type: "updateQuery", changes: { ...changes, index: 0, against: null } });

  return (
    <div class="sentence-field">
      {start && (
        <button
          title="Parse from the start symbol instead"
          onClick={() => updateInput({ start: null })}
        >
          {start} ×
        </button>
      )}
      <input
        type="text"
        aria-label="Sentence"
        placeholder="Type a sentence"
        spellcheck={false}
        value={typedText ?? sentence}
        onInput={({ currentTarget: { value } }) => {
          setTypedText(value);
          updateInput({ sentence: value });
        }}
      />
    </div>
  );
}
