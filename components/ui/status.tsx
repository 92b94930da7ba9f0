import {
  Circle,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Status } from "@/lib/domain/session";

/** The one set of status marks. Each has its own shape and word, so none rests on colour. */
const STATUS_STYLES: Record<Status, { icon: LucideIcon; word: string; colour: string }> = {
  idle: { icon: Circle, word: "Idle", colour: "text-muted" },
  queued: { icon: CircleDashed, word: "Queued", colour: "text-muted" },
  running: { icon: LoaderCircle, word: "Running", colour: "text-accent" },
  waiting: { icon: CircleQuestionMark, word: "Waiting for you", colour: "text-warn" },
  paused: { icon: CirclePause, word: "Paused", colour: "text-warn" },
  completed: { icon: CircleCheck, word: "Completed", colour: "text-good" },
  failed: { icon: CircleX, word: "Failed", colour: "text-bad" },
  cancelled: { icon: CircleSlash, word: "Cancelled", colour: "text-muted" },
};

interface Props {
  status: Status;
  className?: string;
}

/** The shape alone, for where words beside it say the same. */
export function StatusIcon({ status, className = "" }: Props): ReactNode {
  const { icon: Icon, colour } = STATUS_STYLES[status];
  // The wrapper spins because browsers can animate it off the main thread, unlike an SVG.
  return (
    <span className={`flex size-fit shrink-0 ${status === "running" ? "animate-spin" : ""}`}>
      <Icon className={`${colour} ${className}`} />
    </span>
  );
}

export function StatusLabel({ status, className = "" }: Props): ReactNode {
  const { word, colour } = STATUS_STYLES[status];
  // Most children complete, and a column of green words would drown the few that need a look.
  const tone = status === "completed" ? "text-muted" : colour;
  return <span className={`text-xs font-medium ${tone} ${className}`}>{word}</span>;
}
