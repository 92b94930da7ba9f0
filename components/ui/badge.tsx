import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon?: LucideIcon;
  /** Says what the word means. */
  title?: string;
  children: ReactNode;
}

export function Badge({ icon: Icon, title, children }: Props): ReactNode {
  return (
    <span
      title={title}
      className="inline-flex h-5 shrink-0 items-center gap-1 rounded-md bg-wash px-1.5 text-xs font-medium text-soft"
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}
