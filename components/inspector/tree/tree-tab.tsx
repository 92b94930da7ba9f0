import type { ReactNode } from "react";
import { StatusIcon, StatusWord } from "@/components/ui/status";
import { useLive } from "@/lib/client/use-live";

export function TreeTab(): ReactNode {
  const cards = useLive((state) => state.family.cards);
  return (
    <ul className="overflow-y-auto px-4 py-2">
      {[...cards.values()].map(({ id, label, status }) => (
        <li key={id} className="flex h-7 items-center gap-2">
          <StatusIcon status={status} />
          {label}
          <StatusWord status={status} />
        </li>
      ))}
    </ul>
  );
}
