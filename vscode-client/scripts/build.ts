/** Bundles the extension and its webviews into dist/, with the licenses of the bundled packages. */

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

/** The runtimes of the oldest VS Code that `engines.vscode` allows. */
const EXTENSION_HOST_TARGET = "node20";
const WEBVIEW_TARGET = "chrome122";

const SHARED_OPTIONS = {
  bundle: true,
  minify: true,
  metafile: true,
  outdir: "dist",
  logLevel: "warning",
} as const;

/** Returns the license texts of the packages that contain `inputPaths`, each under a heading. */
function collectLicenses(inputPaths: string[]): string[] {
  const packageDirectories = new Set(
    inputPaths.flatMap((inputPath) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(inputPath) ?? []),
  );
  const licenses: string[] = [];
  for (const directory of [...packageDirectories].toSorted()) {
    const packageName = directory.replace(/.*node_modules\//, "");
    for (const fileName of readdirSync(directory)) {
      if (!/^licen[cs]e/i.test(fileName)) continue;
      licenses.push(`# ${packageName}\n\n${readFileSync(`${directory}/${fileName}`, "utf8")}`);
    }
  }
  return licenses;
}

rmSync("dist", { recursive: true, force: true });
const extensionBuild = buildSync({
  ...SHARED_OPTIONS,
  entryPoints: ["src/extension.ts"],
  platform: "node",
  // The oldest supported VS Code loads only CommonJS extensions.
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  target: EXTENSION_HOST_TARGET,
  external: ["vscode"],
});
const webviewBuild = buildSync({
  ...SHARED_OPTIONS,
  entryPoints: {
    comparison: "webviews/comparison/index.tsx",
    preview: "webviews/preview/index.tsx",
    review: "webviews/review/index.tsx",
  },
  target: WEBVIEW_TARGET,
});

const bundledPaths = Object.keys({
  ...extensionBuild.metafile.inputs,
  ...webviewBuild.metafile.inputs,
});
writeFileSync("dist/NOTICES.txt", collectLicenses(bundledPaths).join("\n\n"));
