/** Runs the short-lived processes that find and install the server. */

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** A program and its arguments. They are never passed to a shell. */
export type Command = readonly [program: string, ...args: string[]];

/** A setup failure. The message tells the user the cause and the remedy. */
export class SetupError extends Error {}

export interface ProcessContext {
  /** The extension's storage directory, so that no workspace file resolves as a program or module. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Kills the process when it is aborted. */
  signal: AbortSignal;
  logLine(line: string): void;
}

export interface ProcessResult {
  /** Whether the process exited with status 0. */
  succeeded: boolean;
  /** The nonblank lines of stdout and stderr, followed by the spawn error or timeout, if any. */
  outputLines: string[];
}

/**
 * Runs `command`, and kills it after `timeoutSeconds`.
 *
 * @throws The abort reason if `context.signal` is aborted. Any other failure is in the result.
 */
export async function runProcess(
  command: Command,
  timeoutSeconds: number,
  context: ProcessContext,
): Promise<ProcessResult> {
  const [program, ...args] = command;
  const { cwd, env, signal } = context;
  const outputLines: string[] = [];
  const recordLine = (line: string) => {
    if (line.trim() === "") return;
    outputLines.push(line.trim());
    context.logLine(line);
  };

  signal.throwIfAborted();
  context.logLine(`> ${command.join(" ")}`);
  const timeoutSignal = AbortSignal.timeout(timeoutSeconds * 1000);
  const succeeded = await new Promise<boolean>((resolve) => {
    const child = spawn(program, args, {
      cwd,
      env,
      signal: AbortSignal.any([signal, timeoutSignal]),
      killSignal: "SIGKILL",
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", recordLine);
    }
    child.on("close", (exitCode) => resolve(exitCode === 0));
    child.on("error", (error) => {
      const timeoutMessage = `The process timed out after ${timeoutSeconds} seconds`;
      recordLine(timeoutSignal.aborted ? timeoutMessage : error.message);
      resolve(false);
    });
  });
  signal.throwIfAborted();
  return { succeeded, outputLines };
}

/** Returns the last output line of a failed process, without a final period. */
export function getFailureReason({ outputLines }: ProcessResult): string {
  return (outputLines.at(-1) ?? "The process failed without output").replace(/\.$/, "");
}

/** Returns the first match of `pattern` in an output line. */
export function matchOutput(result: ProcessResult, pattern: RegExp): RegExpExecArray | undefined {
  for (const line of result.outputLines) {
    const match = pattern.exec(line);
    if (match) return match;
  }
  return undefined;
}
