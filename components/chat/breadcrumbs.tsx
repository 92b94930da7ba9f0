import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";

/** The way back up from a child. */
export function Breadcrumbs(): ReactNode {
  const live = useLiveSession();
  const ancestors = useLive((state) => state.ancestors);
  if (ancestors.length === 0) return null;
  return (
    <nav aria-label="Breadcrumbs" className="max-w-1/2 min-w-16 shrink-10">
      <ol className="flex gap-2">
        {ancestors.map((ancestor) => (
          <li
            key={ancestor.id}
            className="flex min-w-0 items-center gap-2 text-muted max-sm:not-last:hidden"
          >
            <Link
              href={live.hrefOf(ancestor.id)}
              prefetch={false}
              className="truncate rounded py-1 touch:py-3 hover:text-ink"
            >
              {ancestor.title}
            </Link>
            <ChevronRight className="size-3.5" />
          </li>
        ))}
      </ol>
    </nav>
  );
}
