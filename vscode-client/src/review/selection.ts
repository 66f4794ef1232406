/** The steps that the user has selected in a review, and the names that they have typed. */

import type { MinimizationStep, StepSelection } from "../protocol.ts";

export type SelectionPreset = "all" | "duplicates" | "none";

export type SelectionChange =
  | { type: "selectStep"; stepId: number; isSelected: boolean }
  | { type: "selectPreset"; preset: SelectionPreset }
  | { type: "nameStep"; stepId: number; names: string[] };

type Step = Pick<MinimizationStep, "id" | "kind" | "dependsOn">;

/** A set of steps that contains the dependencies of each of its members. */
export class Selection {
  private readonly steps: Step[];
  private readonly namesById = new Map<number, string[]>();
  private ids: Set<number>;

  constructor(steps: Step[]) {
    this.steps = steps;
    this.ids = new Set(steps.map(({ id }) => id));
  }

  hasStep(id: number): boolean {
    return this.ids.has(id);
  }

  getNames(id: number): string[] | undefined {
    return this.namesById.get(id);
  }

  /** The parameters of `skeleta/suggestion`. An unselected step retains its names for later. */
  toParams(): StepSelection {
    const names = [...this.namesById].filter(([id]) => this.ids.has(id));
    return { only: [...this.ids], names: names.map(([id, names]) => ({ id, names })) };
  }

  applyChange(change: SelectionChange): void {
    switch (change.type) {
      case "selectStep":
        return change.isSelected
          ? this.addSteps([change.stepId])
          : this.removeSteps([change.stepId]);
      case "selectPreset":
        this.ids = new Set(this.steps.map(({ id }) => id));
        return this.removeSteps(
          this.steps.filter((step) => !isInPreset(step, change.preset)).map(({ id }) => id),
        );
      case "nameStep":
        // An empty field restores the suggested names.
        if (change.names.every(Boolean)) this.namesById.set(change.stepId, change.names);
        else this.namesById.delete(change.stepId);
    }
  }

  /** Adds `ids` and the steps that they depend on. */
  private addSteps(ids: number[]): void {
    const dependencies = new Map(this.steps.map(({ id, dependsOn }) => [id, dependsOn]));
    for (const id of findReachable(ids, dependencies)) this.ids.add(id);
  }

  /** Removes `ids` and the steps that depend on them. */
  private removeSteps(ids: number[]): void {
    const dependents = new Map(this.steps.map(({ id }) => [id, new Array<number>()]));
    for (const { id, dependsOn } of this.steps) {
      for (const requiredId of dependsOn) dependents.get(requiredId)?.push(id);
    }
    for (const id of findReachable(ids, dependents)) this.ids.delete(id);
  }
}

function isInPreset({ kind }: Step, preset: SelectionPreset): boolean {
  if (preset === "duplicates") return kind === "duplicate" || kind === "subsumed";
  return preset === "all";
}

function findReachable(ids: number[], graph: Map<number, number[]>): Set<number> {
  const reachable = new Set(ids);
  // A set's iterator also visits the members that are added during the iteration.
  for (const id of reachable) graph.get(id)?.forEach((successor) => reachable.add(successor));
  return reachable;
}
