/**
 * A button that ignores the second click of a double-click.
 *
 * The first click can replace the button, for example Minimize Again with Apply. The second would
 * then run a command that the user has not seen.
 */

import type { ComponentChildren } from "preact";

interface CommandButtonProps {
  class?: string;
  disabled?: boolean;
  onActivate: () => void;
  children: ComponentChildren;
}

export function CommandButton({ onActivate, ...buttonProps }: CommandButtonProps) {
  const handleClick = ({ detail: clickCount }: MouseEvent) => {
    if (clickCount <= 1) onActivate();
  };
  return <button {...buttonProps} onClick={handleClick} />;
}
