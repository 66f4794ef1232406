/** The user's settings and color theme, in the form that the server reads. */

import * as vscode from "vscode";
import type { Theme } from "../protocol.ts";

const SERVER_SETTING_NAMES = ["budget", "ignore", "trees", "inlayHints", "minimize", "ambiguity"];

const THEME_BY_KIND: Record<vscode.ColorThemeKind, Theme> = {
  [vscode.ColorThemeKind.Light]: "light",
  [vscode.ColorThemeKind.Dark]: "dark",
  [vscode.ColorThemeKind.HighContrast]: "high-contrast",
  [vscode.ColorThemeKind.HighContrastLight]: "high-contrast-light",
};

export function getTheme(): Theme {
  return THEME_BY_KIND[vscode.window.activeColorTheme.kind];
}

/** Returns only the settings that the user has set. A default would override `[tool.skeleta]`. */
export function getExplicitSettings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("skeleta");
  const explicitNames = SERVER_SETTING_NAMES.filter((name) => {
    const values = configuration.inspect(name);
    return (values?.workspaceValue ?? values?.globalValue) !== undefined;
  });
  return Object.fromEntries(explicitNames.map((name) => [name, configuration.get(name)]));
}
