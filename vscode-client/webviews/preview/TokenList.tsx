/** The tokens of a sentence, with the parser's position marked. */

interface TokenListProps {
  tokens: string[];
  consumedCount: number;
  /** Whether the parser rejects the next token, or the end of the input. */
  isRejected: boolean;
}

export function TokenList({ tokens, consumedCount, isRejected }: TokenListProps) {
  const getTokenClass = (index: number) => {
    if (index < consumedCount) return "consumed";
    if (index > consumedCount) return undefined;
    return isRejected ? "rejected" : "lookahead";
  };
  return (
    <div class="symbol-list token-list">
      {tokens.map((token, index) => (
        <span class={getTokenClass(index)}>{token}</span>
      ))}
      {isRejected && consumedCount >= tokens.length && (
        <span class="rejected" title="Unexpected end of the sentence">
          …
        </span>
      )}
    </div>
  );
}
