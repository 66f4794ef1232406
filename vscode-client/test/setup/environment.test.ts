import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, rmSync, utimesSync } from "node:fs";
import { test, type TestContext } from "node:test";
import {
  getDefaultInterpreter,
  type InstallOptions,
  VirtualEnvironment,
} from "../../src/setup/environment.ts";
import { FakePrograms } from "./fakePrograms.ts";

function createFixture(testContext: TestContext) {
  const programs = new FakePrograms(testContext);
  const defaultOptions: InstallOptions = {
    ...programs.createProcessContext(),
    wheelPath: programs.writeFile("skeleta.whl", "first wheel"),
    pythonCandidates: [programs.createPython("3.15")],
    reportProgress: () => undefined,
  };
  const ensureInstalled = (overrides: Partial<InstallOptions> = {}) =>
    new VirtualEnvironment({ ...defaultOptions, ...overrides }).ensureInstalled();
  const interpreter = `${programs.directory}/environment/bin/python`;
  return { programs, ensureInstalled, interpreter };
}

test("ensureInstalled installs and reports progress on the first call only", async (testContext) => {
  const { programs, ensureInstalled, interpreter } = createFixture(testContext);
  programs.setPipInstallScript("echo 'Collecting lark>=1.3 (from skeleta)'");
  const messages = new Set<string>();
  const command = await ensureInstalled({ reportProgress: (message) => messages.add(message) });
  assert.deepEqual(command, [interpreter, "-I", "-m", "skeleta"]);
  assert.deepEqual(
    [...messages],
    [
      "Searching for Python",
      "Creating a private environment",
      "Installing",
      "Downloading lark",
      "Checking the installation",
    ],
  );

  await ensureInstalled({
    reportProgress: (message) => assert.fail(message),
    pythonCandidates: [],
  });
  assert.deepEqual(programs.getCalls(), ["venv", "install"]);
});

test("ensureInstalled replaces a changed wheel in the same environment", async (testContext) => {
  const { programs, ensureInstalled } = createFixture(testContext);
  await ensureInstalled();
  programs.writeFile("skeleta.whl", "second wheel");
  await ensureInstalled();
  assert.deepEqual(programs.getCalls(), ["venv", "install", "uninstall", "install"]);
  assert.equal(programs.readFile("environment/skeleta"), "second wheel");
});

test("ensureInstalled accepts a receipt without an interpreter line", async (testContext) => {
  const { programs, ensureInstalled, interpreter } = createFixture(testContext);
  await ensureInstalled();
  programs.writeFile("installed-wheel", "the digest of another wheel");
  assert.equal((await ensureInstalled())[0], interpreter);
  assert.deepEqual(programs.getCalls(), ["venv", "install", "uninstall", "install"]);
});

test("ensureInstalled rebuilds an environment without an interpreter", async (testContext) => {
  const { programs, ensureInstalled, interpreter } = createFixture(testContext);
  await ensureInstalled();
  rmSync(interpreter);
  await ensureInstalled();
  assert.deepEqual(programs.getCalls(), ["venv", "install", "venv", "install"]);
});

test("ensureInstalled rebuilds an environment of an unsupported Python", async (testContext) => {
  const { programs, ensureInstalled, interpreter } = createFixture(testContext);
  await ensureInstalled();
  const [oldPython] = programs.createPython("3.11");
  copyFileSync(oldPython, interpreter);
  programs.writeFile("installed-wheel", "the digest of another wheel");
  await ensureInstalled();
  assert.deepEqual(programs.getCalls(), ["venv", "install", "venv", "install"]);
  assert.equal(programs.readFile("environment/bin/python"), programs.readFile("python3.15"));
});

test("ensureInstalled follows the file redirection of a Microsoft Store Python", async (testContext) => {
  const { programs, ensureInstalled, interpreter } = createFixture(testContext);
  const redirectedDirectory = `${programs.directory}/Packages/LocalCache/Roaming/environment`;
  const pythonCandidates = [programs.createPython("3.15", { redirectedDirectory })];
  const expectedCommand = [`${redirectedDirectory}/bin/python`, "-I", "-m", "skeleta"];

  assert.deepEqual(await ensureInstalled({ pythonCandidates }), expectedCommand);
  assert.equal(existsSync(interpreter), false);
  // A later start and an upgrade both read the redirected path from the receipt.
  assert.deepEqual(await ensureInstalled({ pythonCandidates: [] }), expectedCommand);
  programs.writeFile("skeleta.whl", "second wheel");
  assert.deepEqual(await ensureInstalled({ pythonCandidates: [] }), expectedCommand);
  assert.deepEqual(programs.getCalls(), ["venv", "install", "uninstall", "install"]);
});

test("ensureInstalled names a library that pip cannot download, and can be retried", async (testContext) => {
  const { programs, ensureInstalled } = createFixture(testContext);
  programs.setPipInstallScript(
    "echo 'ERROR: No matching distribution found for lark>=1.3' >&2; exit 1",
  );
  await assert.rejects(ensureInstalled(), {
    message:
      "Skeleta could not download lark. Check the network and pip's proxy settings. " +
      "If they are correct, lark has no wheel for this Python: " +
      "set skeleta.python to the path of another interpreter.",
  });
  programs.setPipInstallScript("");
  await ensureInstalled();
  assert.equal(programs.readFile("environment/skeleta"), "first wheel");
});

test("ensureInstalled quotes any other pip error", async (testContext) => {
  const { programs, ensureInstalled } = createFixture(testContext);
  programs.setPipInstallScript("echo 'ERROR: No space left on device' >&2; exit 1");
  await assert.rejects(ensureInstalled(), {
    message: "Installing Skeleta failed. ERROR: No space left on device.",
  });
});

test("ensureInstalled rejects an installation that does not run", async (testContext) => {
  const { programs, ensureInstalled } = createFixture(testContext);
  programs.setPipInstallScript("exit 0");
  await assert.rejects(ensureInstalled(), {
    message: "Checking the installation for Skeleta failed. The process failed without output.",
  });
});

for (const operation of ["installation", "upgrade"]) {
  test(`ensureInstalled rebuilds the environment after an interrupted ${operation}`, async (testContext) => {
    const { programs, ensureInstalled } = createFixture(testContext);
    if (operation === "upgrade") {
      await ensureInstalled({ wheelPath: programs.writeFile("old.whl", "old wheel") });
    }
    programs.setPipInstallScript(
      "echo partial > environment/skeleta; echo Collecting lark; exec sleep 600",
    );
    const abortController = new AbortController();
    const reportProgress = (message: string) => {
      if (message === "Downloading lark") abortController.abort();
    };
    await assert.rejects(ensureInstalled({ signal: abortController.signal, reportProgress }), {
      name: "AbortError",
    });

    programs.setPipInstallScript("");
    await ensureInstalled();
    assert.deepEqual(programs.getCalls().slice(-2), ["venv", "install"]);
    assert.equal(programs.readFile("environment/skeleta"), "first wheel");
  });
}

test("ensureInstalled takes over a stale lock", async (testContext) => {
  const { programs, ensureInstalled } = createFixture(testContext);
  const lockPath = `${programs.directory}/environment.lock`;
  mkdirSync(lockPath);
  utimesSync(lockPath, 0, 0);
  await ensureInstalled();
  assert.deepEqual(programs.getCalls(), ["venv", "install"]);
});

test("ensureInstalled installs once for two concurrent windows", async (testContext) => {
  const { programs, ensureInstalled } = createFixture(testContext);
  programs.setPipInstallScript("until test -f is-waiting; do sleep 0.05; done");
  const reportProgress = (message: string) => {
    if (message === "Waiting for another window to finish") programs.writeFile("is-waiting", "");
  };
  const [firstCommand, secondCommand] = await Promise.all([
    ensureInstalled({ reportProgress }),
    ensureInstalled({ reportProgress }),
  ]);
  assert.deepEqual(firstCommand, secondCommand);
  assert.deepEqual(programs.getCalls(), ["venv", "install"]);
});

test("ensureInstalled can be aborted while it waits for the lock", async (testContext) => {
  const { programs, ensureInstalled } = createFixture(testContext);
  mkdirSync(`${programs.directory}/environment.lock`);
  const abortController = new AbortController();
  const overrides = {
    signal: abortController.signal,
    reportProgress: () => abortController.abort(),
  };
  await assert.rejects(ensureInstalled(overrides), { name: "AbortError" });
  assert.deepEqual(programs.getCalls(), []);
});

test("getDefaultInterpreter follows each platform's venv layout", () => {
  assert.equal(
    getDefaultInterpreter("C:\\Users\\A B\\env", "win32"),
    "C:\\Users\\A B\\env\\Scripts\\python.exe",
  );
  assert.equal(
    getDefaultInterpreter("/Library/Application Support/env", "darwin"),
    "/Library/Application Support/env/bin/python",
  );
});
