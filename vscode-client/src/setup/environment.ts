/**
 * The private virtual environment that contains the server.
 *
 * Invariant: the receipt file exists only while the wheel that it names is completely installed.
 * It is removed before the first change and written after the last, under a lock that all windows
 * share. After an interrupted installation, the next start therefore rebuilds the environment.
 */

import { createHash } from "node:crypto";
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import {
  type Command,
  getFailureReason,
  matchOutput,
  type ProcessContext,
  type ProcessResult,
  runProcess,
  SetupError,
} from "./process.ts";
import { findPython, isSupportedVersion, probePython } from "./python.ts";

const STEP_TIMEOUT_SECONDS = 300;
const DOWNLOAD_TIMEOUT_SECONDS = 1800;
/** A lock that has not been refreshed for this long was left by a window that crashed. */
const STALE_LOCK_MS = 30_000;
const LOCK_RETRY_MS = 250;

const PIP_ARGS = ["-I", "-m", "pip", "--no-input", "--disable-pip-version-check"];
const PIP_INSTALL_OPTIONS = ["--no-user", "--only-binary=:all:", "--retries=2", "--timeout=20"];

/**
 * Prints the path of the interpreter of the environment in `sys.argv[1]`.
 *
 * Windows redirects the files that a Microsoft Store Python creates under AppData to a private
 * directory, so other processes do not find them at the requested path. `env_exec_cmd` is the path
 * after redirection. It is printed as JSON, which is ASCII in every console code page.
 */
const PRINT_INTERPRETER_SCRIPT =
  "import json, sys, venv; " +
  "print('Interpreter', json.dumps(venv.EnvBuilder().ensure_directories(sys.argv[1]).env_exec_cmd))";

export interface InstallOptions extends ProcessContext {
  wheelPath: string;
  pythonCandidates: Command[];
  /** Reports the current step to the user. Never called if the environment is up to date. */
  reportProgress(message: string): void;
}

/** Stored as two lines of text. The second is optional and defaults to `getDefaultInterpreter`. */
interface Receipt {
  /** The SHA-256 of the installed wheel. */
  wheelDigest: string;
  interpreter: string;
}

/** Returns the interpreter's path in an environment whose files were not redirected. */
export function getDefaultInterpreter(directory: string, platform: NodeJS.Platform): string {
  return platform === "win32"
    ? path.win32.join(directory, "Scripts", "python.exe")
    : path.posix.join(directory, "bin", "python");
}

export class VirtualEnvironment {
  private readonly options: InstallOptions;
  private readonly directory: string;
  private readonly receiptPath: string;

  constructor(options: InstallOptions) {
    this.options = options;
    this.directory = path.join(options.cwd, "environment");
    this.receiptPath = path.join(options.cwd, "installed-wheel");
  }

  /**
   * Installs or upgrades the wheel if necessary, and returns the command that runs skeleta.
   *
   * @throws `SetupError` if a step fails, or the abort reason if `options.signal` is aborted.
   */
  async ensureInstalled(): Promise<Command> {
    const wheel = await readFile(this.options.wheelPath);
    const expectedDigest = createHash("sha256").update(wheel).digest("hex");
    let receipt = await this.readValidReceipt();
    if (receipt?.wheelDigest !== expectedDigest) {
      const releaseLock = await this.acquireLock();
      try {
        // Another window may have installed the wheel while this one waited for the lock.
        receipt = await this.readValidReceipt();
        if (receipt?.wheelDigest !== expectedDigest) {
          receipt = await this.installWheel(expectedDigest, receipt);
        }
      } finally {
        await releaseLock().catch((error: unknown) => this.options.logLine(String(error)));
      }
    }
    return [receipt.interpreter, "-I", "-m", "skeleta"];
  }

  /** Returns the receipt if its interpreter runs, has a supported version and imports skeleta. */
  private async readValidReceipt(): Promise<Receipt | undefined> {
    const text = await readFile(this.receiptPath, "utf8").catch(() => "");
    const [wheelDigest, recordedInterpreter] = text.split("\n");
    if (!wheelDigest) return undefined;

    const interpreter =
      recordedInterpreter || getDefaultInterpreter(this.directory, process.platform);
    const probe = await probePython([interpreter, "-I"], ["skeleta"], this.options);
    const isUsable = probe?.hasModules && isSupportedVersion(probe.version);
    return isUsable ? { wheelDigest, interpreter } : undefined;
  }

  /** The wait is bounded: every step of the holder has a timeout, and a dead holder's lock expires. */
  private async acquireLock(): Promise<() => Promise<void>> {
    const onCompromised = (error: Error) => this.options.logLine(error.message);
    for (;;) {
      try {
        return await lock(this.directory, { realpath: false, stale: STALE_LOCK_MS, onCompromised });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      }
      this.options.reportProgress("Waiting for another window to finish");
      await sleep(LOCK_RETRY_MS, undefined, { signal: this.options.signal });
    }
  }

  /** An upgrade reuses the installed libraries, so it needs the network only if they change. */
  private async installWheel(wheelDigest: string, oldReceipt?: Receipt): Promise<Receipt> {
    await rm(this.receiptPath, { force: true });
    const interpreter = oldReceipt?.interpreter ?? (await this.createEnvironment());
    if (oldReceipt) {
      const command: Command = [interpreter, ...PIP_ARGS, "uninstall", "-y", "skeleta"];
      await this.runStep("Removing the old version", command);
    }
    await this.runPipInstall(interpreter);
    const versionCommand: Command = [interpreter, "-I", "-m", "skeleta", "--version"];
    await this.runStep("Checking the installation", versionCommand);
    await writeFile(this.receiptPath, `${wheelDigest}\n${interpreter}`);
    this.precompileKernels(interpreter);
    return { wheelDigest, interpreter };
  }

  /** Creates an empty environment, and returns the path of its interpreter. */
  private async createEnvironment(): Promise<string> {
    this.options.reportProgress("Searching for Python");
    const python = await findPython(this.options.pythonCandidates, this.options);
    const title = "Creating a private environment";
    await this.runStep(title, [...python, "-I", "-m", "venv", "--clear", this.directory]);
    const printCommand: Command = [...python, "-I", "-c", PRINT_INTERPRETER_SCRIPT, this.directory];
    const result = await this.runStep(title, printCommand);
    const interpreterJson = matchOutput(result, /^Interpreter (".*")$/)?.[1];
    if (!interpreterJson) throw buildStepError(title, result);
    return JSON.parse(interpreterJson) as string;
  }

  private async runPipInstall(interpreter: string): Promise<void> {
    const { options } = this;
    const logLine = (line: string) => {
      options.logLine(line);
      const library = /^Collecting ([\w.-]+)/.exec(line)?.[1];
      if (library) options.reportProgress(`Downloading ${library}`);
      if (line.startsWith("Installing collected")) options.reportProgress("Installing");
    };
    // The extra evaluates the `SEM` terms of feature grammars.
    const requirement = `${options.wheelPath}[logic]`;
    options.reportProgress("Installing");
    const result = await runProcess(
      [interpreter, ...PIP_ARGS, "install", ...PIP_INSTALL_OPTIONS, requirement],
      DOWNLOAD_TIMEOUT_SECONDS,
      { ...options, logLine },
    );
    if (!result.succeeded) throw buildPipError(result);
  }

  /**
   * Fills the kernel cache in the background, so that the first large grammar does not wait for the
   * compiler. A failure is only logged, because the server compiles a missing kernel on demand.
   */
  private precompileKernels(interpreter: string): void {
    const script = "from skeleta.parsing import warm_up; warm_up()";
    const command: Command = [interpreter, "-I", "-c", script];
    runProcess(command, STEP_TIMEOUT_SECONDS, this.options).catch(() => undefined);
  }

  private async runStep(title: string, command: Command): Promise<ProcessResult> {
    this.options.reportProgress(title);
    const result = await runProcess(command, STEP_TIMEOUT_SECONDS, this.options);
    if (!result.succeeded) throw buildStepError(title, result);
    return result;
  }
}

function buildStepError(title: string, result: ProcessResult): SetupError {
  return new SetupError(`${title} for Skeleta failed. ${getFailureReason(result)}.`);
}

/** pip prints the same error when it is offline and when no wheel matches the interpreter. */
function buildPipError(result: ProcessResult): SetupError {
  const library = matchOutput(result, /No matching distribution found for ([\w.-]+)/)?.[1];
  if (!library) return new SetupError(`Installing Skeleta failed. ${getFailureReason(result)}.`);
  return new SetupError(
    `Skeleta could not download ${library}. Check the network and pip's proxy settings. ` +
      `If they are correct, ${library} has no wheel for this Python: ` +
      "set skeleta.python to the path of another interpreter.",
  );
}
