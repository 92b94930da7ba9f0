import type { ReactNode } from "react";

interface Props {
  onClose: () => void;
  children: ReactNode;
}

export function Frame({ onClose, children }: Props): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions
    <section
      aria-label="Inspector"
      onKeyDown={({ key }) => key === "Escape" && onClose()}
      className="@container z-10 flex shrink-0 flex-col bg-canvas max-lg:fixed max-lg:inset-0 lg:w-3/5 lg:border-s"
    >
      {children}
    </section>
  );
}
