/** The quick picks and input boxes in which a person answers the learner's questions. */

import * as vscode from "vscode";
import { escapeLabel } from "../escapeLabel.ts";
import type { LearningAction, LearningChoice, LearningScreen, LearningState } from "../protocol.ts";

type Command = "undo" | "add" | "rename" | "correct" | "stop";

interface CommandButton extends vscode.QuickInputButton {
  command: Command;
}

interface ChoiceItem extends vscode.QuickPickItem {
  index: number;
}

const BUTTONS: CommandButton[] = [
  { command: "undo", tooltip: "Undo the Last Answer", iconPath: new vscode.ThemeIcon("discard") },
  {
    command: "correct",
    tooltip: "Change Earlier Answers",
    iconPath: new vscode.ThemeIcon("history"),
  },
  { command: "add", tooltip: "Add an Example", iconPath: new vscode.ThemeIcon("add") },
  { command: "rename", tooltip: "Name a Nonterminal", iconPath: new vscode.ThemeIcon("edit") },
  {
    command: "stop",
    tooltip: "Stop and Open the Grammar",
    iconPath: new vscode.ThemeIcon("debug-stop"),
  },
];

/** Shows `screen` until the person chooses an action. Resolves to `undefined` if they stop. */
export async function promptForAction(
  state: LearningState,
  screen: LearningScreen,
): Promise<LearningAction | undefined> {
  for (;;) {
    const reply = await showQuestion(screen, state.stepCount > 0);
    if (reply === "stop") return undefined;
    if (Array.isArray(reply)) return { type: "answer", ticked: reply };
    const action = await promptForArguments(reply, state);
    if (action) return action;
  }
}

/** Resolves to the indices of the ticked choices, or to the command of a button. */
function showQuestion(screen: LearningScreen, hasSteps: boolean): Promise<number[] | Command> {
  const quickPick = vscode.window.createQuickPick<ChoiceItem>();
  quickPick.title = escapeLabel(screen.title);
  quickPick.placeholder =
    screen.kind === "review"
      ? "Untick the wrong sentences, then press Enter"
      : (screen.details[0] ?? "Tick the right ones, then press Enter");
  quickPick.canSelectMany = true;
  quickPick.ignoreFocusOut = true;
  quickPick.matchOnDescription = true;
  quickPick.buttons = BUTTONS.filter(
    ({ command }) => hasSteps || (command !== "undo" && command !== "correct"),
  );
  quickPick.items = buildItems(screen.choices);
  quickPick.selectedItems = quickPick.items.filter((item) => item.picked);
  return new Promise<number[] | Command>((resolve) => {
    quickPick.onDidAccept(() => resolve(quickPick.selectedItems.map((item) => item.index)));
    quickPick.onDidTriggerButton((button) => resolve((button as CommandButton).command));
    quickPick.onDidHide(() => resolve("stop"));
    quickPick.show();
  }).finally(() => quickPick.dispose());
}

/** Resolves to `undefined` if the person dismisses a prompt. */
async function promptForArguments(
  command: Exclude<Command, "stop">,
  state: LearningState,
): Promise<LearningAction | undefined> {
  const options = { ignoreFocusOut: true };
  switch (command) {
    case "undo":
      return { type: "undo" };
    case "add": {
      const bracketing = await vscode.window.showInputBox({
        ...options,
        title: "Add an example",
        prompt: "A bracketed sentence without labels, such as ((the owl) hoots)",
      });
      return bracketing ? { type: "add", bracketing } : undefined;
    }
    case "rename": {
      const oldName = await vscode.window.showQuickPick(state.nonterminals, {
        ...options,
        title: "Name a nonterminal",
      });
      const newName =
        oldName &&
        (await vscode.window.showInputBox({ ...options, title: "New name", value: oldName }));
      return newName ? { type: "rename", oldName, newName } : undefined;
    }
    case "correct": {
      const items = await vscode.window.showQuickPick(buildItems(state.history), {
        ...options,
        title: "Your answers: the ticked sentences are right",
        canPickMany: true,
        matchOnDescription: true,
      });
      return items && { type: "correct", ticked: items.map((item) => item.index) };
    }
  }
}

function buildItems(choices: LearningChoice[]): ChoiceItem[] {
  return choices.map(({ words, bracketing, isTicked, note }, index) => ({
    label: escapeLabel(words),
    description: escapeLabel(
      [bracketing === words ? "" : bracketing, note].filter(Boolean).join(" · "),
    ),
    picked: isTicked,
    index,
  }));
}
