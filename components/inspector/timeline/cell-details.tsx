import type { ReactNode } from "react";
import type { TimelineDescription } from "@/lib/client/timeline/descriptions";

export function CellDetails({
  words: { title, facts, note },
}: {
  words: TimelineDescription;
}): ReactNode {
  return (
    <div className="min-w-0 flex-1 text-xs">
      <p className="truncate font-medium">{title}</p>
      <p className="line-clamp-2 text-muted tabular-nums wrap-anywhere">
        {facts.join(" · ")}
        {note && <span className="block text-soft">{note}</span>}
      </p>
    </div>
  );
}
