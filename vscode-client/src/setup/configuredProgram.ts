/** Programs that the user names in the `skeleta.path` and `skeleta.python` settings. */

import { homedir } from "node:os";
import {
  type Command,
  getFailureReason,
  matchOutput,
  type ProcessContext,
  runProcess,
  SetupError,
} from "./process.ts";

const VERSION_TIMEOUT_SECONDS = 60;

/** Parses a pasted path: removes surrounding whitespace and double quotes, and expands `~`. */
export function parseProgramSetting(setting: string): Command {
  const unquotedPath = setting.trim().replace(/^"(.*)"$/, "$1");
  return [unquotedPath.replace(/^~(?=[/\\])/, () => homedir())];
}

/**
 * Returns the command for the value of `skeleta.path`.
 *
 * @throws `SetupError` unless the program's `--version` output is skeleta's.
 */
export async function resolveConfiguredSkeleta(
  setting: string,
  context: ProcessContext,
): Promise<Command> {
  const command = parseProgramSetting(setting);
  const result = await runProcess([...command, "--version"], VERSION_TIMEOUT_SECONDS, context);
  if (result.succeeded && matchOutput(result, /^skeleta \d/)) return command;

  const cause = result.succeeded ? "is not skeleta" : `does not run (${getFailureReason(result)})`;
  throw new SetupError(
    `The skeleta.path setting names ${setting}, which ${cause}. ` +
      "Correct the setting, or clear it to use the extension's copy of skeleta.",
  );
}
