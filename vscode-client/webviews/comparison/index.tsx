/** The root of the comparison panel's webview. */

import type { ComparisonAction, ComparisonState } from "../../src/comparison/messages.ts";
import type { DifferenceFigure } from "../../src/protocol.ts";
import { CommandButton } from "../CommandButton.tsx";
import { DocumentLabel } from "../DocumentLabel.tsx";
import { mountRoot, type RootProps } from "../mount.tsx";
import { type Dispatch, DispatchContext } from "../preview/dispatch.ts";
import { TreeView } from "../preview/TreeView.tsx";
import { ServerMessage } from "../ServerMessage.tsx";
import "../preview/preview.css";
import "./comparison.css";

const VERSION_NAMES = ["HEAD", "the editor's text"];

function ComparisonRoot({ state, postAction }: RootProps<ComparisonState, ComparisonAction>) {
  const { comparison, documentVersion, isOutdated } = state;
  return (
    <main>
      <DocumentLabel path={documentVersion.path} documentVersion={documentVersion} />
      {isOutdated && (
        <p class="warning row" role="alert">
          <span class="flex-grow">The grammar has changed since this comparison.</span>
          <CommandButton onActivate={() => postAction({ type: "compareAgain" })}>
            Compare Again
          </CommandButton>
        </p>
      )}
      <ul role="status">
        {comparison.summaries.map((summary) => (
          <li>
            <ServerMessage text={summary} />
          </li>
        ))}
      </ul>
      {VERSION_NAMES.map((name, onlyIn) => {
        const figures = comparison.differences.filter((figure) => figure.onlyIn === onlyIn);
        const reveal = (line: number) =>
          postAction({ type: "reveal", isInRevision: onlyIn === 0, line });
        return <FigureList versionName={name} figures={figures} onReveal={reveal} />;
      })}
    </main>
  );
}

interface FigureListProps {
  versionName: string;
  figures: DifferenceFigure[];
  onReveal: (line: number) => void;
}

function FigureList({ versionName, figures, onReveal }: FigureListProps) {
  if (figures.length === 0) return null;
  const predicate = figures[0]?.kind === "sentence" ? "accepts" : "has a tree of this shape";
  const title = `Only ${versionName} ${predicate}`;
  const dispatch: Dispatch = (action) => {
    if (action.type === "reveal") onReveal(action.range.start.line);
  };
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <DispatchContext.Provider value={dispatch}>
        {figures.map((figure, index) => {
          // A picture starts collapsed if the earlier ones have shown all of its responsible rules.
          const earlierKeys = figures.slice(0, index).flatMap(({ responsible }) => responsible);
          const hasNewRule = figure.responsible.some((key) => !earlierKeys.includes(key));
          return <Figure figure={figure} isOpen={hasNewRule} onReveal={onReveal} />;
        })}
      </DispatchContext.Provider>
    </section>
  );
}

interface FigureProps {
  figure: DifferenceFigure;
  isOpen: boolean;
  onReveal: (line: number) => void;
}

function Figure({ figure: { sentence, svg, rules, responsible }, isOpen, onReveal }: FigureProps) {
  return (
    <details open={isOpen}>
      <summary>{sentence || "ε"}</summary>
      {responsible
        .flatMap((key) => rules[key] ?? [])
        .map(({ text, range: { start } }) => (
          <p>
            <button class="link" onClick={() => onReveal(start.line)}>
              Line {start.line + 1}: <code>{text}</code>
            </button>
          </p>
        ))}
      <TreeView svg={svg} rules={rules} markedRuleKeys={responsible} />
    </details>
  );
}

mountRoot(ComparisonRoot);
