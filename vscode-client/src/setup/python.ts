/** Finds a Python interpreter that the server supports. */

import {
  type Command,
  matchOutput,
  type ProcessContext,
  runProcess,
  SetupError,
} from "./process.ts";

interface PythonVersion {
  major: number;
  minor: number;
}

/** Must equal `requires-python` in pyproject.toml. */
export const MIN_PYTHON_VERSION: PythonVersion = { major: 3, minor: 15 };

const PROBE_TIMEOUT_SECONDS = 60;

/** An editor that is started from the Dock may not have these on its `PATH`. */
const MACOS_BIN_DIRECTORIES = [
  "/opt/homebrew/bin",
  "/usr/local/bin",
  "/Library/Frameworks/Python.framework/Versions/Current/bin",
];

export function formatVersion({ major, minor }: PythonVersion): string {
  return `${major}.${minor}`;
}

function compareVersions(left: PythonVersion, right: PythonVersion): number {
  return left.major - right.major || left.minor - right.minor;
}

export function isSupportedVersion(version: PythonVersion): boolean {
  return compareVersions(version, MIN_PYTHON_VERSION) >= 0;
}

/**
 * Returns the interpreters to try on `platform`, in order of preference.
 *
 * `MIN_PYTHON_VERSION` comes first, because it is tested, and because libraries publish their
 * wheels some time after each Python release.
 */
export function getPythonCandidates(platform: NodeJS.Platform): Command[] {
  const version = formatVersion(MIN_PYTHON_VERSION);
  const versionedName = `python${version}`;
  if (platform === "win32") {
    // The Microsoft Store package provides `python3.X`, and no `py` launcher.
    return [["py", `-${version}`], [versionedName], ["python"], ["py", "-3"]];
  }
  const prefixes = platform === "darwin" ? MACOS_BIN_DIRECTORIES.map((bin) => `${bin}/`) : [];
  return [versionedName, "python3", "python"].flatMap((name) =>
    ["", ...prefixes].map((prefix): Command => [prefix + name]),
  );
}

/**
 * Runs `python` to read its version and import `modules`.
 *
 * @returns `undefined` if `python` does not run or is not a Python interpreter.
 */
export async function probePython(
  python: Command,
  modules: string[],
  context: ProcessContext,
): Promise<{ version: PythonVersion; hasModules: boolean } | undefined> {
  // The script and the `-E` option are valid in every version, including 2.7.
  const printVersion = "import sys; print('Python %d.%d' % sys.version_info[:2])";
  const script = `${printVersion}; import ${modules.join(", ")}`;
  const result = await runProcess([...python, "-E", "-c", script], PROBE_TIMEOUT_SECONDS, context);
  const match = matchOutput(result, /^Python (\d+)\.(\d+)$/);
  if (!match) return undefined;
  const version = { major: Number(match[1]), minor: Number(match[2]) };
  return { version, hasModules: result.succeeded };
}

/**
 * Returns the first of `candidates` that has a supported version and can create an environment.
 *
 * @throws `SetupError` if there is none. The message names the candidate that came closest.
 */
export async function findPython(candidates: Command[], context: ProcessContext): Promise<Command> {
  let nameWithoutVenv: string | undefined;
  let newestUnsupported: { name: string; version: PythonVersion } | undefined;
  for (const candidate of candidates) {
    // Debian packages `ensurepip` separately from the interpreter.
    const probe = await probePython(candidate, ["ensurepip", "venv"], context);
    if (!probe) continue;
    const { version, hasModules } = probe;
    const name = candidate.join(" ");
    if (isSupportedVersion(version)) {
      if (hasModules) return candidate;
      nameWithoutVenv ??= name;
    } else if (!newestUnsupported || compareVersions(version, newestUnsupported.version) > 0) {
      newestUnsupported = { name, version };
    }
  }

  const minVersion = formatVersion(MIN_PYTHON_VERSION);
  let cause = "no Python was found";
  let remedy = `Install Python ${minVersion}`;
  if (nameWithoutVenv) {
    cause = `${nameWithoutVenv} has no venv module`;
    remedy = "Install that module (the python3-venv package on Debian and Ubuntu)";
  } else if (newestUnsupported) {
    cause = `${newestUnsupported.name} is Python ${formatVersion(newestUnsupported.version)}`;
  } else if (candidates.length === 1) {
    cause = `${candidates.flat().join(" ")} does not run`;
  }
  throw new SetupError(
    `Skeleta requires Python ${minVersion} or later, but ${cause}. ` +
      `${remedy}, or set skeleta.python to the path of another interpreter.`,
  );
}
