/** Builds the server's wheel into assets/, and copies the sample grammars and the license. */

import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";

const python = process.env.PYTHON ?? "python3";

rmSync("assets", { recursive: true, force: true });
execFileSync(
  python,
  ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir=assets/wheel", ".."],
  { stdio: "inherit" },
);
cpSync("../grammars", "assets/grammars", {
  recursive: true,
  filter: (sourcePath) => /(grammars|\.p?cfg)$/.test(sourcePath),
});
cpSync("../LICENSE", "LICENSE");
