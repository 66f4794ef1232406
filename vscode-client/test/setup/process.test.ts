import assert from "node:assert/strict";
import { test } from "node:test";
import { runProcess } from "../../src/setup/process.ts";
import { FakePrograms } from "./fakePrograms.ts";

test("runProcess passes arguments without shell expansion", async (testContext) => {
  const programs = new FakePrograms(testContext);
  const echo = programs.createProgram("echo", 'echo "$1"');
  const result = await runProcess([...echo, "$(a) `b` *"], 60, programs.createProcessContext());
  assert.deepEqual(result, { succeeded: true, outputLines: ["$(a) `b` *"] });
});

test("runProcess kills a process at its timeout", async (testContext) => {
  const programs = new FakePrograms(testContext);
  const command = programs.createProgram("hang", "exec sleep 600");
  assert.deepEqual(await runProcess(command, 0.05, programs.createProcessContext()), {
    succeeded: false,
    outputLines: ["The process timed out after 0.05 seconds"],
  });
});
