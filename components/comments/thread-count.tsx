import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useThreads } from "@/lib/client/live/use-live";
import { pluralize } from "@/lib/util/text";

interface Props {
  /** Without them, those of the page's session and of all beneath it are counted. */
  sessionIds?: string[];
  /** What is drawn while there are none. */
  fallback?: ReactNode;
  className?: string;
}

/** Says how many threads of comments are open in some sessions, if any are. */
export function ThreadCount({ sessionIds, fallback, className = "" }: Props): ReactNode {
  const count = useThreads(({ open }) =>
    (sessionIds ?? [...open.keys()]).reduce((sum, id) => sum + (open.get(id) ?? 0), 0),
  );
  if (!count) return fallback;
  const words = pluralize(count, "open thread");
  return (
    <span
      title={words}
      className={`relative inline-flex h-5 shrink-0 items-center gap-1 rounded-md bg-accent/10 px-1.5 text-xs font-medium text-accent tabular-nums ${className}`}
    >
      <MessageSquare className="size-3" />
      <span aria-hidden>{count}</span>
      <span className="sr-only">{words}</span>
    </span>
  );
}
