import assert from "node:assert/strict";
import { homedir } from "node:os";
import { test } from "node:test";
import {
  parseProgramSetting,
  resolveConfiguredSkeleta,
} from "../../src/setup/configuredProgram.ts";
import { FakePrograms } from "./fakePrograms.ts";

const REMEDY = "Correct the setting, or clear it to use the extension's copy of skeleta.";

test("parseProgramSetting removes quotes and expands a leading tilde", () => {
  assert.deepEqual(parseProgramSetting('"C:\\Program Files\\skeleta.exe" '), [
    "C:\\Program Files\\skeleta.exe",
  ]);
  assert.deepEqual(parseProgramSetting("~/bin/skeleta"), [`${homedir()}/bin/skeleta`]);
  assert.deepEqual(parseProgramSetting("~other/skeleta"), ["~other/skeleta"]);
});

test("resolveConfiguredSkeleta accepts a program that prints skeleta's version", async (testContext) => {
  const programs = new FakePrograms(testContext);
  const command = programs.createProgram("skeleta", "echo skeleta 0.1.0");
  const context = programs.createProcessContext();
  assert.deepEqual(await resolveConfiguredSkeleta(command[0], context), command);
});

for (const [script, expectedCause] of [
  ["echo Python 3.15.1", "is not skeleta"],
  ["echo No module named lark >&2; exit 1", "does not run (No module named lark)"],
] as const) {
  test(`resolveConfiguredSkeleta rejects a program that ${expectedCause}`, async (testContext) => {
    const programs = new FakePrograms(testContext);
    const [setting] = programs.createProgram("skeleta", script);
    await assert.rejects(resolveConfiguredSkeleta(setting, programs.createProcessContext()), {
      message: `The skeleta.path setting names ${setting}, which ${expectedCause}. ${REMEDY}`,
    });
  });
}

test("resolveConfiguredSkeleta rejects a missing file", async (testContext) => {
  const programs = new FakePrograms(testContext);
  const setting = `${programs.directory}/missing`;
  await assert.rejects(resolveConfiguredSkeleta(setting, programs.createProcessContext()), {
    message: `The skeleta.path setting names ${setting}, which does not run (spawn ${setting} ENOENT). ${REMEDY}`,
  });
});
