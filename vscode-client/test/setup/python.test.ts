import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Command } from "../../src/setup/process.ts";
import {
  findPython,
  formatVersion,
  getPythonCandidates,
  MIN_PYTHON_VERSION,
} from "../../src/setup/python.ts";
import { FakePrograms } from "./fakePrograms.ts";

function formatExpectedMessage(cause: string, remedy = "Install Python 3.15"): string {
  return (
    `Skeleta requires Python 3.15 or later, but ${cause}. ` +
    `${remedy}, or set skeleta.python to the path of another interpreter.`
  );
}

test("MIN_PYTHON_VERSION equals requires-python in pyproject.toml", () => {
  const match = /^requires-python = "(.*)"$/m.exec(readFileSync("../pyproject.toml", "utf8"));
  assert.equal(match?.[1], `>=${formatVersion(MIN_PYTHON_VERSION)}`);
});

test("findPython returns the first supported interpreter that has venv", async (testContext) => {
  const programs = new FakePrograms(testContext);
  const expected = programs.createPython("3.16");
  const candidates: Command[] = [
    [`${programs.directory}/missing`],
    programs.createProgram("store-alias", "echo Python was not found; exit 49"),
    programs.createPython("2.7"),
    programs.createPython("3.9"),
    programs.createPython("3.14"),
    programs.createPython("3.17", { hasVenv: false }),
    expected,
    programs.createPython("3.15"),
  ];
  assert.equal(await findPython(candidates, programs.createProcessContext()), expected);
});

test("findPython selects python3.15 from a PATH that also has 3.11", async (testContext) => {
  const programs = new FakePrograms(testContext);
  programs.createPython("3.11");
  programs.createPython("3.15");
  programs.createProgram("python3", 'exec python3.11 "$@"');
  const context = { ...programs.createProcessContext(), env: { PATH: programs.directory } };
  assert.deepEqual(await findPython(getPythonCandidates("linux"), context), ["python3.15"]);
});

test("findPython reports that no candidate runs", async (testContext) => {
  const programs = new FakePrograms(testContext);
  const context = programs.createProcessContext();
  const missingPath = `${programs.directory}/missing`;
  await assert.rejects(findPython([[missingPath], [missingPath]], context), {
    message: formatExpectedMessage("no Python was found"),
  });
  await assert.rejects(findPython([[missingPath]], context), {
    message: formatExpectedMessage(`${missingPath} does not run`),
  });
});

test("findPython names the newest unsupported interpreter", async (testContext) => {
  const programs = new FakePrograms(testContext);
  const candidates = ["3.9", "3.14", "2.7"].map((version) => programs.createPython(version));
  await assert.rejects(findPython(candidates, programs.createProcessContext()), {
    message: formatExpectedMessage(`${programs.directory}/python3.14 is Python 3.14`),
  });
});

test("findPython reports a missing venv module before an old version", async (testContext) => {
  const programs = new FakePrograms(testContext);
  const candidates = [
    programs.createPython("3.11"),
    programs.createPython("3.15", { hasVenv: false }),
  ];
  await assert.rejects(findPython(candidates, programs.createProcessContext()), {
    message: formatExpectedMessage(
      `${programs.directory}/python3.15 has no venv module`,
      "Install that module (the python3-venv package on Debian and Ubuntu)",
    ),
  });
});

test("getPythonCandidates lists each platform's interpreters, minimum version first", () => {
  const getNames = (platform: NodeJS.Platform) =>
    getPythonCandidates(platform).map((command) => command.join(" "));
  assert.deepEqual(getNames("linux"), ["python3.15", "python3", "python"]);
  assert.deepEqual(getNames("win32"), ["py -3.15", "python3.15", "python", "py -3"]);
  assert.deepEqual(getNames("darwin").slice(0, 5), [
    "python3.15",
    "/opt/homebrew/bin/python3.15",
    "/usr/local/bin/python3.15",
    "/Library/Frameworks/Python.framework/Versions/Current/bin/python3.15",
    "python3",
  ]);
});
