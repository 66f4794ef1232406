/** The context through which the preview's components post actions to the extension. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { QueryAction, ResultAction } from "../../src/preview/messages.ts";

export type Dispatch = (action: QueryAction | ResultAction) => void;

export const DispatchContext = createContext<Dispatch>(() => {
  throw new Error("DispatchContext has no provider");
});

export function useDispatch(): Dispatch {
  return useContext(DispatchContext);
}
