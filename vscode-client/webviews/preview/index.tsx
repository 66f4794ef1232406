/** The root of the parse preview's webview. */

import type { PreviewAction, PreviewState } from "../../src/preview/messages.ts";
import type { TraceStrategy } from "../../src/protocol.ts";
import { DocumentLabel } from "../DocumentLabel.tsx";
import { mountRoot, type RootProps } from "../mount.tsx";
import { ServerMessage } from "../ServerMessage.tsx";
import { type Dispatch, DispatchContext } from "./dispatch.ts";
import { ResultView } from "./ResultView.tsx";
import { SentenceField } from "./SentenceField.tsx";
import { Toolbar } from "./Toolbar.tsx";
import "./preview.css";

const VIEW_TABS: { label: string; strategy: TraceStrategy | null }[] = [
  { label: "Trees", strategy: null },
  { label: "Top-down trace", strategy: "top-down" },
  { label: "Best-first trace", strategy: "best-first" },
];

function PreviewRoot({ state, postAction }: RootProps<PreviewState, PreviewAction>) {
  const { query, isLoading, path, documentVersion, result, error } = state;
  const dispatch: Dispatch = (action) => postAction({ ...action, resultId: result?.id });
  return (
    <DispatchContext.Provider value={dispatch}>
      <header>
        <DocumentLabel path={path} documentVersion={documentVersion} />
        <SentenceField sentence={query.sentence} start={query.start} />
        <Toolbar state={state} />
        <nav class={isLoading ? "loading" : undefined} aria-label="View">
          {VIEW_TABS.map(({ label, strategy }) => (
            <button
              aria-pressed={strategy === query.strategy}
              onClick={() => dispatch({ type: "updateQuery", changes: { strategy } })}
            >
              {label}
            </button>
          ))}
        </nav>
      </header>
      <main aria-busy={isLoading}>
        {result && <ResultView result={result} strategy={query.strategy} />}
        {error && (
          <p class="warning" role="alert">
            <ServerMessage text={error} />
          </p>
        )}
      </main>
    </DispatchContext.Provider>
  );
}

mountRoot(PreviewRoot, ({ uri, query, followsCursor }) => ({ uri, query, followsCursor }));
