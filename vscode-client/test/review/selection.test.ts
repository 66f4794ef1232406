import assert from "node:assert/strict";
import { test } from "node:test";
import { Selection } from "../../src/review/selection.ts";

function createSelection(): Selection {
  return new Selection([
    { id: 1, kind: "duplicate", dependsOn: [2] },
    { id: 2, kind: "duplicate", dependsOn: [1] },
    { id: 3, kind: "interchangeable", dependsOn: [2] },
    { id: 4, kind: "duplicate", dependsOn: [3] },
    { id: 5, kind: "subsumed", dependsOn: [] },
  ]);
}

test("a selection removes dependent steps and adds required steps", () => {
  const selection = createSelection();
  selection.applyChange({ type: "selectStep", stepId: 1, isSelected: false });
  assert.deepEqual(selection.toParams().only, [5]);
  selection.applyChange({ type: "selectStep", stepId: 3, isSelected: true });
  assert.deepEqual(selection.toParams().only?.sort(), [1, 2, 3, 5]);
});

test("the duplicates preset omits a duplicate that requires another kind of step", () => {
  const selection = createSelection();
  selection.applyChange({ type: "selectPreset", preset: "duplicates" });
  assert.deepEqual(selection.toParams().only, [1, 2, 5]);
});

test("a name is sent while its step is selected and its field is not empty", () => {
  const selection = createSelection();
  selection.applyChange({ type: "nameStep", stepId: 3, names: ["Order"] });
  selection.applyChange({ type: "selectPreset", preset: "none" });
  assert.deepEqual(selection.toParams(), { only: [], names: [] });
  selection.applyChange({ type: "selectPreset", preset: "all" });
  assert.deepEqual(selection.toParams().names, [{ id: 3, names: ["Order"] }]);
  selection.applyChange({ type: "nameStep", stepId: 3, names: [""] });
  assert.deepEqual(selection.toParams().names, []);
});
