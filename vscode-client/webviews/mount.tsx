/** The webview's side of src/webview.ts: renders each state that it receives, and posts actions. */

import { type ComponentType, render } from "preact";
import "./base.css";

const vscodeApi = acquireVsCodeApi();

export interface RootProps<State, Action> {
  state: State;
  postAction: (action: Action) => void;
}

/** @param selectStoredState Returns the part of a state that VS Code keeps across a reload. */
export function mountRoot<State, Action>(
  Root: ComponentType<RootProps<State, Action>>,
  selectStoredState?: (state: State) => unknown,
): void {
  const postAction = (action: Action) => vscodeApi.postMessage(action);
  addEventListener("message", ({ data: state }: MessageEvent<State | undefined>) => {
    if (state && selectStoredState) vscodeApi.setState(selectStoredState(state));
    render(state && <Root state={state} postAction={postAction} />, document.body);
  });
  vscodeApi.postMessage("ready");
}
