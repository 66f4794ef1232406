/** The root of the review's webview: a suggestion's sizes, lower bound and steps, and its buttons. */

import type { ReviewAction, ReviewState } from "../../src/review/messages.ts";
import type { SelectionPreset } from "../../src/review/selection.ts";
import { CommandButton } from "../CommandButton.tsx";
import { DocumentLabel } from "../DocumentLabel.tsx";
import { mountRoot, type RootProps } from "../mount.tsx";
import { ServerMessage } from "../ServerMessage.tsx";
import { StepList } from "./StepList.tsx";
import "./review.css";

const PRESETS: [SelectionPreset, string][] = [
  ["all", "All"],
  ["duplicates", "Duplicates only"],
  ["none", "None"],
];

function ReviewRoot({ state, postAction }: RootProps<ReviewState, ReviewAction>) {
  const { reviewId, documentVersion, isStale, before, after, notes, steps } = state;
  const { isVerifying, error } = state;
  const selectedCount = steps.filter(({ isSelected }) => isSelected).length;
  return (
    <>
      <section class="summary" aria-label="Suggestion">
        <DocumentLabel path={documentVersion.path} documentVersion={documentVersion} />
        <dl>
          <SizeChange
            label="Nonterminals"
            before={before.nonterminals}
            after={after.nonterminals}
          />
          <SizeChange label="Rules" before={before.rules} after={after.rules} />
        </dl>
        <p class="lower-bound">
          {isVerifying ? "Verifying the selection…" : formatLowerBound(state)}
        </p>
        {isStale && (
          <p class="warning" role="alert">
            {documentVersion.path} has changed since this suggestion was computed.
          </p>
        )}
        {error && !isStale && (
          <p class="warning selection-error" role="alert">
            <ServerMessage text={error} />
          </p>
        )}
        <div class="row">
          <CommandButton
            class="primary"
            disabled={!isStale && (selectedCount === 0 || error !== undefined)}
            onActivate={() => postAction({ type: isStale ? "minimizeAgain" : "apply", reviewId })}
          >
            {isStale ? "Minimize Again" : "Apply"}
          </CommandButton>
          <CommandButton onActivate={() => postAction({ type: "discard", reviewId })}>
            Discard
          </CommandButton>
        </div>
      </section>
      <div class="details">
        {notes.map((note) => (
          <p class="warning" role="note">
            <ServerMessage text={note} />
          </p>
        ))}
        <div class="row" role="group" aria-label="Select steps">
          <span class="secondary">
            {formatInteger(selectedCount)} of {formatInteger(steps.length)} selected
          </span>
          {PRESETS.map(([preset, label]) => (
            <button
              class="link"
              disabled={isStale}
              onClick={() => postAction({ type: "selectPreset", preset, reviewId })}
            >
              {label}
            </button>
          ))}
        </div>
        <StepList
          key={reviewId}
          steps={steps}
          disabled={isStale}
          onChange={(change) => postAction({ ...change, reviewId })}
          onReveal={(range) => postAction({ type: "reveal", range, reviewId })}
        />
      </div>
    </>
  );
}

function formatInteger(value: number): string {
  return value.toLocaleString("en");
}

function formatLowerBound({ minimal, lowerBound }: ReviewState): string {
  const bound = formatInteger(lowerBound);
  return minimal
    ? `Minimal: no structurally equivalent grammar has fewer than ${bound} nonterminals.`
    : `Not proved minimal: the lower bound on nonterminals is ${bound}.`;
}

function SizeChange({ label, before, after }: { label: string; before: number; after: number }) {
  return (
    <div>
      <dt class="secondary">{label}</dt>
      <dd>
        {formatInteger(before)} → <strong>{formatInteger(after)}</strong>
      </dd>
    </div>
  );
}

mountRoot(ReviewRoot);
