/** A button that moves through a sequence. It uses `aria-disabled`, which retains keyboard focus. */

const ICON_PATHS = {
  first: "M4 3.5v9M12 3.5L7.5 8l4.5 4.5",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8L6 12.5",
  last: "M12 3.5v9M4 3.5L8.5 8L4 12.5",
};

interface PagerButtonProps {
  label: string;
  icon: keyof typeof ICON_PATHS;
  isEnabled: boolean;
  onClick: () => void;
}

export function PagerButton({ label, icon, isEnabled, onClick }: PagerButtonProps) {
  return (
    <button
      class="pager-button"
      title={label}
      aria-label={label}
      aria-disabled={!isEnabled}
      onClick={isEnabled ? onClick : undefined}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICON_PATHS[icon]} />
      </svg>
    </button>
  );
}
