/** A sentence without a parse tree: the rejected token, the cause and the closest valid sentence. */

import type { ParseFailure, Preview } from "../../src/protocol.ts";
import { ServerMessage } from "../ServerMessage.tsx";
import { SourceLink } from "./SourceLink.tsx";
import { TokenList } from "./TokenList.tsx";
import { TreeView } from "./TreeView.tsx";

export function FailureView({ failure, preview }: { failure: ParseFailure; preview: Preview }) {
  const { position, message, notes, related, closest } = failure;
  return (
    <>
      <TokenList tokens={preview.words} consumedCount={position} isRejected />
      <p class="failure-message">
        <ServerMessage text={message} />
      </p>
      <ul>
        {notes.map((note) => (
          <li>
            <ServerMessage text={note} />
          </li>
        ))}
      </ul>
      {related.length > 0 && <h2>Partially matched rules</h2>}
      <ul>
        {related.map((rule) => (
          <li>
            <SourceLink message={rule.message} range={rule.range} />
          </li>
        ))}
      </ul>
      {closest && (
        <>
          <h2>The closest sentence that parses</h2>
          <p>{closest.sentence}</p>
          <TreeView svg={closest.svg} rules={preview.rules} />
        </>
      )}
    </>
  );
}
