import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  name: string;
  why: string;
  title?: string;
}

/** Stands where a reply has an image or a chart that cannot be shown. */
export function Placeholder({ icon: Icon, name, why, title }: Props): ReactNode {
  return (
    <span
      title={title}
      className="inline-flex items-center gap-2 rounded-lg border border-dashed border-edge px-3 py-2 align-middle text-sm text-muted"
    >
      <Icon className="shrink-0" />
      <span>
        <bdi className="text-soft">{name}</bdi> ({why})
      </span>
    </span>
  );
}
