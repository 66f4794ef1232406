/** The page object of a VS Code window. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import type { CodeServer } from "./codeServer.ts";
import { readSample } from "./programs.ts";

/** Every wait is for a condition, so this timeout only bounds a failure on a slow machine. */
export const WAIT_TIMEOUT_MS = 90_000;

/** The time after which a hover or menu, which VS Code does not refresh, is requested again. */
const POLL_TIMEOUT_MS = 3000;

export const GRAMMAR_LANGUAGE_NAME = "Context-Free Grammar";

/** Turns off everything that animates, takes the focus or saves by itself. */
const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

const RESET_KEY = "F9";
const RESET_COMMANDS = [
  "workbench.action.closeQuickOpen",
  "workbench.action.revertAndCloseActiveEditor",
  "notifications.clearAll",
  "notifications.hideList",
  "workbench.action.closePanel",
  "workbench.view.explorer",
];

export class Workbench {
  readonly page: Page;
  private readonly codeServer: CodeServer;
  private readonly baseSettings: object;
  private readonly workspaceDirectory: string;
  /** The base of relative paths. `reset` changes it, because VS Code stores state for each path. */
  directory: string;

  /** @param baseSettings The machine settings that `writeSettings` adds to. */
  constructor(page: Page, codeServer: CodeServer, baseSettings: object = {}) {
    page.setDefaultTimeout(WAIT_TIMEOUT_MS);
    this.page = page;
    this.codeServer = codeServer;
    this.baseSettings = baseSettings;
    this.workspaceDirectory = mkdtempSync(codeServer.resolvePath("workspace-"));
    this.directory = this.workspaceDirectory;
  }

  /** Opens the window on the workspace, with the machine settings `settings`. */
  async load({ isTrusted = true, settings = {} } = {}): Promise<void> {
    const userSettings = { ...USER_SETTINGS, "security.workspace.trust.enabled": !isTrusted };
    const keybinding = {
      key: RESET_KEY,
      command: "runCommands",
      args: { commands: RESET_COMMANDS },
    };
    this.codeServer.writeFile("data/User/settings.json", JSON.stringify(userSettings));
    this.codeServer.writeFile("data/User/keybindings.json", JSON.stringify([keybinding]));
    this.writeSettings(settings);
    const query = new URLSearchParams({ folder: this.workspaceDirectory });
    await this.page.goto(`http://${this.codeServer.host}/?${query.toString()}`);
    await expect(this.page.locator(".explorer-folders-view")).toBeVisible();
    // Extensions are registered after the window is displayed.
    const quickPick = this.page.locator(".quick-input-widget");
    await this.pollPopup(quickPick.getByText("Skeleta: Show Log", { exact: true }), async () => {
      await this.page.keyboard.press("F1");
      await quickPick.locator("input").first().fill(">Skeleta", { timeout: POLL_TIMEOUT_MS });
    });
    await this.page.keyboard.press("Escape");
  }

  /** Discards the previous test's editors, notifications, files and settings. */
  async reset(): Promise<void> {
    const openTabsAndPanel = this.page.locator(".editor-group-container .tab, .part.panel:visible");
    const closeActiveEditor = async () => {
      await this.page.keyboard.press(RESET_KEY);
      return openTabsAndPanel.count();
    };
    await expect.poll(closeActiveEditor, { intervals: [100] }).toBe(0);
    if (this.directory !== this.workspaceDirectory) rmSync(this.directory, { recursive: true });
    this.directory = mkdtempSync(path.join(this.workspaceDirectory, "test-"));
    this.writeSettings();
    await expect(this.page).toHaveTitle(this.formatTitle({}));
  }

  /** Replaces the machine settings, which VS Code reloads when their file changes. */
  writeSettings(settings: object = {}): void {
    const allSettings = {
      ...this.baseSettings,
      ...settings,
      "window.title": this.formatTitle(settings),
    };
    this.codeServer.writeFile("data/Machine/settings.json", JSON.stringify(allSettings));
  }

  /** The window title identifies the settings, so a test can wait until they are loaded. */
  private formatTitle(settings: object): string {
    return ["Settings", ...Object.keys(settings)].join(" ");
  }

  /** Returns the absolute path of the file. */
  writeFile(relativePath: string, content: string | Uint8Array): string {
    return this.codeServer.writeFile(path.join(this.directory, relativePath), content);
  }

  readFile(relativePath: string): string {
    return readFileSync(path.join(this.directory, relativePath), "utf8");
  }

  /** Returns the workspace-relative path, which is how a panel names a file. */
  getDisplayPath(relativePath: string): string {
    return path.relative(this.workspaceDirectory, path.join(this.directory, relativePath));
  }

  /** Creates a git repository whose only commit contains the files in `directory`. */
  commitFiles(): void {
    const identityArgs = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    for (const args of [["init"], ["add", "."], ["commit", "--message=Add files"]]) {
      execFileSync("git", [...identityArgs, ...args], { cwd: this.directory, stdio: "pipe" });
    }
  }

  /** The first text editor. */
  get editor(): Locator {
    return this.page.locator(".editor-instance .monaco-editor").first();
  }

  /** The lines of the text editor in the second group, where reports open. */
  get reportLines(): Locator {
    return this.page.locator(".editor-group-container").nth(1).locator(".view-lines");
  }

  get codeLens(): Locator {
    return this.editor.locator(".codelens-decoration", { hasText: /\w/ }).first();
  }

  get languageMode(): Locator {
    return this.page.locator("#status\\.editor\\.mode");
  }

  get cursorLineNumber(): Locator {
    return this.editor.locator(".active-line-number");
  }

  /** The content of the only visible webview. */
  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  getLine(text: string): Locator {
    return this.editor.locator(".view-line", { hasText: text });
  }

  getTab(title: string): Locator {
    const label = this.page.locator(".label-name").getByText(title, { exact: true });
    return this.page.locator(".editor-group-container .tab", { has: label });
  }

  getExplorerItem(fileName: string): Locator {
    return this.page.locator(".explorer-folders-view").getByText(fileName, { exact: true });
  }

  /** Types `query` into the open quick pick, and selects the item with `label`. */
  async pickItem(label: string, query = label): Promise<void> {
    const quickPick = this.page.locator(".quick-input-widget");
    await quickPick.locator("input").first().fill(query);
    await quickPick.locator(".monaco-list-row").getByText(label, { exact: true }).first().click();
  }

  async runCommand(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.pickItem(title, `>${title}`);
  }

  /** Opens a file in the first editor group. If `content` is given, the file is written first. */
  async openFile(relativePath: string, content?: string | Uint8Array): Promise<void> {
    if (content !== undefined) this.writeFile(relativePath, content);
    const absolutePath = path.join(this.directory, relativePath);
    if ((await this.page.locator(".editor-group-container").count()) > 1) {
      await this.runCommand("View: Focus First Editor Group");
    }
    await this.page.keyboard.press("F1");
    await this.pickItem(path.basename(absolutePath), absolutePath);
    await expect(
      this.page.locator(`.monaco-editor.focused[data-uri$="${absolutePath}"]`),
    ).toBeVisible();
  }

  /** Writes and opens a grammar, by default the sample of that name, and waits for the server. */
  async openGrammar(
    relativePath: string,
    content: string | Uint8Array = readSample(relativePath),
  ): Promise<void> {
    await this.openFile(relativePath, content);
    await expect(this.codeLens).toBeVisible();
  }

  async closeTab(title: string): Promise<void> {
    await this.getTab(title).click({ button: "middle" });
    await expect(this.getTab(title)).toBeHidden();
  }

  /** Saves the modified file `fileName`, and returns its content. */
  async saveFile(fileName: string): Promise<string> {
    await expect(this.getTab(fileName)).toContainClass("dirty");
    await this.runCommand("File: Save All Files");
    await expect(this.getTab(fileName)).not.toContainClass("dirty");
    return this.readFile(fileName);
  }

  /** Focuses the first editor, and moves its cursor. `line` and `column` count from 1. */
  async moveCursor(line: number, column = 1): Promise<void> {
    await this.editor.locator(".native-edit-context").focus();
    await this.page.keyboard.press("Control+G");
    await this.page.locator(".quick-input-widget input").first().fill(`:${line}:${column}`);
    await expect(this.page.locator(".quick-input-list")).toContainText(`line ${line}`);
    await this.page.keyboard.press("Enter");
    await expect(this.page.locator("#status\\.editor\\.selection")).toHaveText(
      `Ln ${line}, Col ${column}`,
    );
  }

  async insertText(line: number, column: number, text: string): Promise<void> {
    await this.moveCursor(line, column);
    await this.page.keyboard.insertText(text);
  }

  async deleteText(line: number, column: number, characterCount: number): Promise<void> {
    await this.moveCursor(line, column);
    for (let index = 0; index < characterCount; index++) {
      await this.page.keyboard.press("Shift+ArrowRight");
    }
    await this.page.keyboard.press("Delete");
  }

  /** Opens the parse preview, and types `sentence` into it. */
  async openPreview(sentence?: string): Promise<FrameLocator> {
    await this.runCommand("Skeleta: Open Parse Preview");
    await expect(this.webview.locator(".document-version")).toContainText("version");
    if (sentence !== undefined) await this.webview.getByLabel("Sentence").fill(sentence);
    return this.webview;
  }

  async openReview(): Promise<FrameLocator> {
    await this.runCommand("Skeleta: Minimize Grammar…");
    await expect(this.webview.getByRole("button", { name: "Apply" })).toBeVisible();
    return this.webview;
  }

  /** Waits until the grammar has the focus again. A key press sent to a closing view is lost. */
  async waitUntilReviewCloses(): Promise<void> {
    await expect(this.page.locator(".monaco-diff-editor")).toBeHidden();
    await expect(this.editor).toContainClass("focused");
  }

  /** Reopens a popup with `openPopup` until `target` is visible. */
  private async pollPopup(target: Locator, openPopup: () => Promise<void>): Promise<Locator> {
    await expect(async () => {
      await this.page.keyboard.press("Escape");
      await openPopup();
      await expect(target).toBeVisible({ timeout: POLL_TIMEOUT_MS });
    }).toPass({ timeout: WAIT_TIMEOUT_MS });
    return target;
  }

  /** Waits until the hover at the cursor contains `hasText`, and returns it. */
  async waitForHover(hasText: string | RegExp): Promise<Locator> {
    // A hover closes when it moves out from under the pointer.
    await this.page.mouse.move(0, 0);
    const hover = this.page.locator(".monaco-resizable-hover .monaco-hover:visible", { hasText });
    return this.pollPopup(hover, async () => {
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
    });
  }

  /** Waits until a language status item contains `hasText`, and returns it. */
  waitForStatus(hasText: string | RegExp): Promise<Locator> {
    const item = this.page.locator(".hover-language-status", { hasText });
    return this.pollPopup(item, () => this.page.locator("#status\\.languageStatus").click());
  }

  /** Opens the notification center. Unlike toasts, it has neither a timeout nor a rate limit. */
  async openNotificationCenter(): Promise<Locator> {
    const center = this.page.locator(".notifications-center.visible");
    if (await center.isHidden()) await this.page.locator("#status\\.notifications").click();
    return center;
  }

  /** Waits until a notification contains `hasText`, and returns it. */
  async waitForNotification(hasText: string | RegExp): Promise<Locator> {
    // The center closes whenever its last notification is removed.
    const isVisible = async () => {
      await this.openNotificationCenter();
      return notification.isVisible();
    };
    const notification = this.page.locator(".notifications-center .notification-list-item", {
      hasText,
    });
    await expect.poll(isVisible, { message: `a notification with ${String(hasText)}` }).toBe(true);
    return notification;
  }

  /** Applies the code action at the cursor whose title matches `hasText`, once it is offered. */
  async applyCodeAction(hasText: RegExp): Promise<void> {
    const item = this.page.locator(".action-widget .monaco-list-row", { hasText }).first();
    await this.pollPopup(item, () => this.page.keyboard.press("Control+."));
    // The menu ignores the pointer until it has moved.
    await item.hover({ force: true });
    await item.click();
  }

  /** Moves the cursor to the first diagnostic with `code`, through the Problems view. */
  async revealDiagnostic(code: string): Promise<void> {
    await this.runCommand("View: Focus Problems");
    const filter = this.page.getByPlaceholder(/^Filter/).filter({ visible: true });
    await filter.fill(code);
    await this.page
      .locator(".markers-panel .monaco-list-row", { hasText: code })
      .first()
      .dblclick();
    await filter.clear();
    await this.editor.locator(".native-edit-context").focus();
  }
}
