import type { ReactNode } from "react";
import type { Words } from "@/lib/client/timeline/words";

export function Readout({ words: { title, facts, note } }: { words: Words }): ReactNode {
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
