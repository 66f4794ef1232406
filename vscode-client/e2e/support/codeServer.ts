/** A code-server process with an empty profile and the packaged extension. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { findProgram, PATH_DIRECTORIES, REPOSITORY_ROOT } from "./programs.ts";

const SERVER_ARGS = [
  "--bind-addr=127.0.0.1:0",
  "--auth=none",
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-proxy",
  "--reconnection-grace-time=10",
];

export class CodeServer {
  /** Contains the profile, the extensions, pip's configuration and the workspaces. */
  readonly directory = mkdtempSync(path.join(tmpdir(), "skeleta-e2e-"));
  /** The address and port, which `start` sets. */
  host = "";
  private child?: ChildProcess;

  async start(): Promise<void> {
    const program = findProgram("code-server");
    const profileArgs = [
      `--user-data-dir=${this.resolvePath("data")}`,
      `--extensions-dir=${this.resolvePath("extensions")}`,
      `--config=${this.resolvePath("config.yaml")}`,
    ];
    // code-server requires the Node.js that is installed beside it. A directory that contains
    // `skeleta` is omitted, so that the extension cannot depend on an installed copy.
    const pathDirectories = [path.dirname(program), ...PATH_DIRECTORIES].filter(
      (directory) => !existsSync(path.join(directory, "skeleta")),
    );
    const env = {
      ...process.env,
      PATH: pathDirectories.join(path.delimiter),
      EXTENSIONS_GALLERY: "{}",
      XDG_DATA_HOME: this.directory,
      PIP_CONFIG_FILE: this.resolvePath("pip.conf"),
    };

    const packagePath = path.join(REPOSITORY_ROOT, "vscode-client/skeleta.vsix");
    execFileSync(program, [...profileArgs, `--install-extension=${packagePath}`], { env });
    const child = spawn(program, [...profileArgs, ...SERVER_ARGS], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.child = child;
    this.host = await new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).on("line", (line) => {
        const host = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
        if (host) resolve(host);
      });
      child.on("close", () => reject(new Error("code-server exited before it listened")));
    });
  }

  /** Kills the process group, which includes the extension hosts and the language servers. */
  async stop(): Promise<void> {
    if (this.child?.pid) {
      process.kill(-this.child.pid, "SIGKILL");
      await once(this.child, "close");
    }
    rmSync(this.directory, { recursive: true, maxRetries: 5 });
  }

  resolvePath(...segments: string[]): string {
    return path.resolve(this.directory, ...segments);
  }

  /** Writes an executable file atomically, because VS Code watches it. Returns its absolute path. */
  writeFile(filePath: string, content: string | Uint8Array): string {
    const absolutePath = this.resolvePath(filePath);
    const temporaryPath = this.resolvePath("partial-write");
    mkdirSync(path.dirname(absolutePath), { recursive: true });
    writeFileSync(temporaryPath, content, { mode: 0o755 });
    renameSync(temporaryPath, absolutePath);
    return absolutePath;
  }
}
