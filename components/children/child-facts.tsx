import {
  Anchor,
  CircleQuestionMark,
  GitFork,
  History,
  Network,
  Repeat,
  SquareTerminal,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import { TrialsBadge } from "@/components/trials";
import { Badge } from "@/components/ui/badge";
import { workingTimeMs } from "@/lib/client/live/subtree";
import { useLive } from "@/lib/client/live/use-live";
import {
  formatCost,
  formatCount,
  formatDuration,
  formatTime,
  formatTokens,
} from "@/lib/client/text/format";
import type { Card } from "@/lib/domain/session";
import { totalTokens } from "@/lib/domain/usage";
import { pluralize } from "@/lib/util/text";

/** What a child runs on, what it has used, and whatever sets it apart. */
export function ChildFacts({ card }: { card: Card }): ReactNode {
  const atWork = useLive((state) => state.subtree.activeChildren.get(card.id));
  const waiting = useLive((state) => state.subtree.waitingDescendants.get(card.id));
  const isTrial = useLive(({ session }) => session.trial?.id === card.id);
  return (
    <div className="flex min-h-5 min-w-0 flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted tabular-nums">
      {card.mode === "external" && (
        <Badge icon={SquareTerminal} title="An external agent: a program that runs once.">
          {card.provider}
        </Badge>
      )}
      {card.model && <span className="truncate normal-nums">{card.model}</span>}
      <Elapsed card={card} />
      {totalTokens(card.usage) > 0 && (
        <span title={formatTokens(card.usage)}>{formatTokens(card.usage, formatCount)}</span>
      )}
      {totalTokens(card.usage) > 0 && (
        <span className="empty:hidden">{formatCost(card.usage)}</span>
      )}
      {card.provider === "fork" && (
        <Badge icon={GitFork} title="It started with its parent's conversation.">
          Fork
        </Badge>
      )}
      {card.execution === "foreground" && (
        <Badge icon={Anchor} title="It pauses and resumes with its parent.">
          Foreground
        </Badge>
      )}
      {card.delivery === "caller" && card.callId === null && !isTrial && (
        <Badge icon={Undo2} title="Its result goes to whoever started it, not to the agent.">
          Reports to its caller
        </Badge>
      )}
      {card.activationNumber > 1 && (
        <Badge icon={Repeat} title="It was retried or continued.">
          Run {card.activationNumber}
        </Badge>
      )}
      {card.trials && <TrialsBadge trials={card.trials} isAdopted={card.openedBy === "adoption"} />}
      {atWork && <Badge icon={Network}>{pluralize(atWork, "child", "children")} at work</Badge>}
      {waiting && (
        <Badge icon={CircleQuestionMark}>
          {pluralize(waiting, "child", "children")} waiting for you
        </Badge>
      )}
      {card.rejectedResults > 0 && (
        <Badge icon={TriangleAlert} title="They did not fit its schema.">
          {pluralize(card.rejectedResults, "result")} refused
        </Badge>
      )}
    </div>
  );
}

/** Empty before it has begun. */
export function useElapsed(card: Card): string {
  const hasBegun = card.workedMs > 0 || card.workingSince !== null;
  return useLive(({ now }) => (hasBegun ? formatDuration(workingTimeMs(card, now)) : ""));
}

function Elapsed({ card }: { card: Card }): ReactNode {
  const elapsed = useElapsed(card);
  if (!elapsed) return null;
  return (
    <span role="timer" aria-label="Time at work">
      {elapsed}
    </span>
  );
}

const CAUSES = { crash: "a server crash", shutdown: "a server restart" };

export function InterruptedAttempts({ card: { attempts } }: { card: Card }): ReactNode {
  if (attempts.length === 0) return null;
  return (
    <ol aria-label="Earlier attempts" className="max-h-24 overflow-y-auto text-xs text-muted">
      {attempts.map(({ cause, at }, index) => (
        <li key={index} className="flex gap-1.5 py-0.5">
          <History className="mt-px size-3.5 text-warn" />
          <span>
            Attempt {index + 1} was interrupted by {CAUSES[cause]} ·{" "}
            <span suppressHydrationWarning className="whitespace-nowrap">
              {formatTime(at)}
            </span>
          </span>
        </li>
      ))}
    </ol>
  );
}
