/** Locates the editors, the browser and the files of the repository. */

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

export const REPOSITORY_ROOT = path.resolve(import.meta.dirname, "../../..");

export const PATH_DIRECTORIES = (process.env.PATH ?? "").split(path.delimiter);

/** `$SKELETA_PATH`, or else the `skeleta` beside `$PYTHON`, or else the one in `.venv`. */
export const SKELETA_EXECUTABLE =
  process.env.SKELETA_PATH ??
  path.resolve(process.env.PYTHON ?? `${REPOSITORY_ROOT}/.venv/bin/python`, "../skeleta");

/** Returns the path of the program `name` in `$SKELETA_EDITORS/bin`, or else on `PATH`. */
export function findProgram(name: string): string {
  const prefix = process.env.SKELETA_EDITORS;
  const directories = prefix
    ? [path.resolve(prefix, "bin"), ...PATH_DIRECTORIES]
    : PATH_DIRECTORIES;
  const programPath = directories.map((directory) => path.join(directory, name)).find(existsSync);
  if (!programPath) throw new Error(`${name} is neither on PATH nor in $SKELETA_EDITORS/bin`);
  return programPath;
}

export function readSample(fileName: string): string {
  return readFileSync(path.join(REPOSITORY_ROOT, "grammars", fileName), "utf8");
}
