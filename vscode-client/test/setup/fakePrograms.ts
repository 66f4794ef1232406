/** Shell scripts that stand in for Python, pip and skeleta in the setup tests. */

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { TestContext } from "node:test";
import type { ProcessContext } from "../../src/setup/process.ts";

interface FakePythonOptions {
  hasVenv?: boolean;
  /** The directory in which `venv` creates the environment, regardless of its argument. */
  redirectedDirectory?: string;
}

/** A temporary directory of fake programs, which is removed when the test ends. */
export class FakePrograms {
  /** The name contains spaces, as the extension's storage directory does on macOS. */
  readonly directory = mkdtempSync(path.join(tmpdir(), "skeleta test "));

  constructor(testContext: TestContext) {
    // The background `warm_up` call of the last installation may still be running.
    testContext.after(() => rmSync(this.directory, { recursive: true, maxRetries: 5 }));
    this.writeFile("calls", "");
    this.setPipInstallScript("");
  }

  createProcessContext(): ProcessContext {
    const { signal } = new AbortController();
    return { cwd: this.directory, env: process.env, signal, logLine: () => undefined };
  }

  readFile(relativePath: string): string {
    return readFileSync(path.join(this.directory, relativePath), "utf8");
  }

  /** Writes an executable file, and returns its absolute path. */
  writeFile(relativePath: string, text: string): string {
    const filePath = path.join(this.directory, relativePath);
    writeFileSync(filePath, text, { mode: 0o755 });
    return filePath;
  }

  createProgram(name: string, script: string): [string] {
    return [this.writeFile(name, `#!/bin/sh\n${script}\n`)];
  }

  /**
   * Creates an interpreter that reports `version`. Its `venv` copies it into the environment, and
   * its `pip install` copies the wheel to the file `skeleta` in the environment.
   */
  createPython(version: string, options: FakePythonOptions = {}): [string] {
    const { hasVenv = true, redirectedDirectory = "$last_argument" } = options;
    return this.createProgram(
      `python${version}`,
      `for last_argument; do :; done
      new_environment="${redirectedDirectory}"
      package="\${0%/bin/python}/skeleta"
      case "$*" in
        *"import ensurepip"*) echo "Python ${version}"; ${String(hasVenv)} ;;
        *"import skeleta"*) echo "Python ${version}"; test -f "$package" ;;
        *"-m venv"*)
          echo venv >> calls
          rm -rf "$new_environment"
          mkdir -p "$new_environment/bin"
          cp "$0" "$new_environment/bin/python" ;;
        *env_exec_cmd*) echo "Interpreter \\"$new_environment/bin/python\\"" ;;
        *" uninstall "*) echo uninstall >> calls; rm "$package" ;;
        *" install "*) echo install >> calls; . ./pip-install; cp "\${last_argument%[[]logic]}" "$package" ;;
        *"-m skeleta"*) test -f "$package" ;;
      esac`,
    );
  }

  /** Sets the shell commands that every fake `pip install` runs before it copies the wheel. */
  setPipInstallScript(script: string): void {
    this.writeFile("pip-install", script);
  }

  /** Returns the `venv`, `install` and `uninstall` calls of all fake interpreters, in order. */
  getCalls(): string[] {
    return this.readFile("calls").split("\n").filter(Boolean);
  }
}
