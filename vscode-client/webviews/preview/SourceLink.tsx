/** A message from the server that links to its location in the grammar. */

import type { Range } from "../../src/protocol.ts";
import { ServerMessage } from "../ServerMessage.tsx";
import { useDispatch } from "./dispatch.ts";

export function SourceLink({ message, range }: { message: string; range: Range | null }) {
  const dispatch = useDispatch();
  if (!range) return <ServerMessage text={message} />;
  return (
    <button class="link" onClick={() => dispatch({ type: "reveal", range, focusEditor: true })}>
      <ServerMessage text={message} />
    </button>
  );
}
