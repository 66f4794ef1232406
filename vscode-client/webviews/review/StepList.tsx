/** The steps of a review, each with a checkbox, its saving, its names and its hunk. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { GrammarSize, Range } from "../../src/protocol.ts";
import type { ReviewStep } from "../../src/review/messages.ts";
import type { SelectionChange } from "../../src/review/selection.ts";
import { ServerMessage } from "../ServerMessage.tsx";

const TYPING_DELAY_MS = 300;

const HUNK_LINE_CLASSES: Record<string, string> = { "-": "removed", "+": "added" };

interface StepListProps {
  steps: ReviewStep[];
  disabled: boolean;
  onChange: (change: SelectionChange) => void;
  onReveal: (range: Range) => void;
}

export function StepList({ steps, disabled, onChange, onReveal }: StepListProps) {
  const [expandedId, setExpandedId] = useState<number>();
  return (
    <ol class="step-list" aria-label="Steps">
      {steps.map((step) => (
        <StepItem
          key={step.id}
          step={step}
          disabled={disabled}
          isExpanded={step.id === expandedId}
          onChange={onChange}
          onActivate={() => {
            setExpandedId(step.id === expandedId ? undefined : step.id);
            if (step.range) onReveal(step.range);
          }}
        />
      ))}
    </ol>
  );
}

interface StepItemProps extends Pick<StepListProps, "disabled" | "onChange"> {
  step: ReviewStep;
  isExpanded: boolean;
  onActivate: () => void;
}

function StepItem({ step, disabled, isExpanded, onChange, onActivate }: StepItemProps) {
  const { id: stepId, kind, reason, saving, dependsOn, names, warnings, hunk, isSelected } = step;
  return (
    <li class={isSelected ? "step" : "step unselected"}>
      <label class="step-number secondary">
        <input
          type="checkbox"
          aria-label={`Step ${stepId}`}
          checked={isSelected}
          disabled={disabled}
          onChange={({ currentTarget }) =>
            onChange({ type: "selectStep", stepId, isSelected: currentTarget.checked })
          }
        />
        {stepId}
      </label>
      <div class="step-body">
        <button aria-current={isExpanded} aria-expanded={isExpanded} onClick={onActivate}>
          <ServerMessage text={reason} />
        </button>
        <div class="row step-facts">
          {names.map((name, index) => (
            <NameField
              label={`Name ${names.length > 1 ? `${index + 1} ` : ""}for step ${stepId}`}
              name={name}
              disabled={disabled || !isSelected}
              onCommit={(text) =>
                onChange({ type: "nameStep", stepId, names: names.with(index, text) })
              }
            />
          ))}
          <span class="secondary">
            {[kind, formatSaving(saving), formatDependencies(dependsOn)]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </div>
        {warnings.map((warning) => (
          <p class="warning">
            <ServerMessage text={warning} />
          </p>
        ))}
        {isExpanded && (
          <div
            ref={scrollStepIntoView}
            class="hunk"
            role="group"
            aria-label={`Changes of step ${stepId}`}
          >
            {hunk.map((line) => (
              <div class={HUNK_LINE_CLASSES[line.charAt(0)]}>{line}</div>
            ))}
          </div>
        )}
      </div>
    </li>
  );
}

function scrollStepIntoView(element: HTMLElement | null): void {
  element?.closest("li")?.scrollIntoView({ block: "nearest" });
}

interface NameFieldProps {
  label: string;
  name: string;
  disabled: boolean;
  onCommit: (text: string) => void;
}

/** While the field has the focus it shows what was typed, whatever `name` a result brings. */
function NameField({ label, name, disabled, onCommit }: NameFieldProps) {
  const [draft, setDraft] = useState<string>();
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const commit = (text: string) => {
    clearTimeout(timer.current);
    timer.current = undefined;
    onCommit(text.trim());
  };
  const text = draft ?? name;
  return (
    <input
      type="text"
      aria-label={label}
      title={label}
      spellcheck={false}
      size={Math.max(text.length + 1, 12)}
      value={text}
      disabled={disabled}
      onInput={({ currentTarget: { value } }) => {
        setDraft(value);
        clearTimeout(timer.current);
        timer.current = setTimeout(() => commit(value), TYPING_DELAY_MS);
      }}
      onBlur={() => {
        if (timer.current !== undefined) commit(text);
        setDraft(undefined);
      }}
    />
  );
}

function formatSaving({ nonterminals, rules }: GrammarSize): string {
  const changes = [formatChange(nonterminals, "nonterminal"), formatChange(rules, "rule")];
  return changes.filter(Boolean).join(", ") || "same size";
}

function formatChange(saving: number, noun: string): string {
  if (saving === 0) return "";
  const count = Math.abs(saving);
  return `${saving > 0 ? "−" : "+"}${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function formatDependencies(ids: number[]): string {
  if (ids.length === 0) return "";
  return ids.length > 6 ? `requires ${ids.length} steps` : `requires ${ids.join(", ")}`;
}
