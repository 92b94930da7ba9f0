import type { ReactNode } from "react";
import { PauseBanner } from "@/components/chat/pause-banner";
import { groupFailuresByCause, summarizeError } from "@/lib/client/inspector/failure-causes";
import { navigateInspector, useInspectorLocation } from "@/lib/client/inspector/location";
import { useDescendants } from "@/lib/client/inspector/use-outcomes";
import type { LiveState } from "@/lib/client/live/live-session";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import type { Card, StopReason } from "@/lib/domain/session";
import { printable } from "@/lib/util/printable";
import { asTitle } from "@/lib/util/text";
import { useCoversChat } from "../use-covers-chat";
import { OddOnesOut } from "./odd-ones";
import { ShortList, TopicButton, TopicNote, Topic } from "./topic";
import { useBulkActions } from "./use-bulk-actions";

const FIRST_ASKS = 2;
const FIRST_CAUSES = 3;
const SHOWN_ACTIVITIES = 3;
const MAX_LINE_CHARS = 200;

/** All that a share link reveals about a failure. */
const PUBLIC_CAUSES: Partial<Record<StopReason, string>> = {
  "max-tokens": "Reached the model's length limit.",
  "max-steps": "Took too many steps, or repeated one.",
  refusal: "The model refused to go on.",
  interrupted: "Interrupted by a restart.",
};

/** What needs a person, what failed and why, and what is running. */
export function RunStatus(): ReactNode {
  const descendants = useDescendants();
  const tally = useLive((state) => state.subtree.tally);
  const {
    "retry-failed": retry,
    "retry-cancelled": restore,
    "cancel-queued": cancel,
    report,
  } = useBulkActions(descendants);
  return (
    <div className="max-h-[42dvh] overflow-y-auto">
      <HaltReason />
      <Asks waiting={descendants.filter(({ status }) => status === "waiting")} />
      {tally.failed && (
        <Topic status="failed" name="Failed" action={retry.button}>
          <FailureCauses descendants={descendants} />
          {retry.note}
        </Topic>
      )}
      {(tally.running ?? tally.queued) && (
        <Topic
          status={tally.running ? "running" : "queued"}
          name={tally.running ? "Running" : "Queued"}
          action={cancel.button}
        >
          <Activities />
          {cancel.note}
        </Topic>
      )}
      {restore.button && (
        <Topic status="cancelled" name="Cancelled" action={restore.button}>
          {restore.note}
        </Topic>
      )}
      <OddOnesOut />
      {report}
    </div>
  );
}

/** Beside the chat, its own banner says this. */
export function HaltReason(): ReactNode {
  const session = useLive((state) => state.session);
  if (!useCoversChat() || !(session.pause ?? session.hold)) return null;
  return (
    <div className="flex flex-col gap-2 px-3 pb-2">
      <PauseBanner session={session} />
    </div>
  );
}

/** A link is not told what is asked, only who waits. */
function Asks({ waiting }: { waiting: Card[] }): ReactNode {
  const { visit } = useLiveSession();
  const { id: ownId, asks } = useLive((state) => state.session);
  const askers = new Map(waiting.map(({ id, label }) => [id, { name: label, asked: "" }]));
  for (const { asker, kind, title, detail } of asks.toReversed()) {
    const asked = kind === "approval" && detail ? `${title}: ${detail}` : title;
    askers.set(asker.id, { name: asker.name, asked: printable(asTitle(asked, MAX_LINE_CHARS)) });
  }
  if (askers.size === 0) return null;
  return (
    <Topic status="waiting" name={visit ? "Waiting" : "Needs you"}>
      <ShortList first={FIRST_ASKS} noun={["more waiting", "more waiting"]}>
        {[...askers].map(([id, { name, asked }]) => (
          <TopicButton
            key={id}
            onClick={() =>
              navigateInspector(id === ownId ? { inspect: null } : { child: id, at: null })
            }
          >
            <span className="max-w-3/5 shrink-0 truncate font-medium">{name}</span>{" "}
            <span className="truncate text-soft">{asked || "Waits for a person."}</span>
          </TopicButton>
        ))}
      </ShortList>
    </Topic>
  );
}

function FailureCauses({ descendants }: { descendants: Card[] }): ReactNode {
  const { visit } = useLiveSession();
  const chosen = useInspectorLocation().get("cause");
  return (
    <ShortList first={FIRST_CAUSES} noun={["more cause", "more causes"]}>
      {groupFailuresByCause(descendants).map(({ id, cards: [first, ...alike] }) => {
        const words = (visit && PUBLIC_CAUSES[first.stopReason!]) ?? summarizeError(first);
        return (
          <TopicButton
            key={id}
            title={words}
            aria-pressed={id === chosen}
            onClick={() =>
              navigateInspector({ cause: id === chosen ? null : id, status: null, q: null })
            }
          >
            <span className="min-w-6 shrink-0 font-medium tabular-nums">{alike.length + 1}×</span>{" "}
            <span className="line-clamp-2 text-soft wrap-anywhere">{words}</span>
          </TopicButton>
        );
      })}
    </ShortList>
  );
}

function Activities(): ReactNode {
  const words = useLive(activitiesIn);
  return words && <TopicNote>{words}</TopicNote>;
}

/** Such as "12 writing · 3 running web_fetch". */
function activitiesIn({ subtree, session }: LiveState): string {
  const counts = new Map<string, number>();
  for (const { id, status } of subtree.cards.values()) {
    const progress = subtree.progress.get(id);
    if (status !== "running" || id === session.id || !progress?.activity) continue;
    // Each retry has its own time and cause.
    const kind = progress.retrying
      ? "trying again"
      : progress.activity.replace(/^./, (c) => c.toLowerCase());
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return [...counts]
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, SHOWN_ACTIVITIES)
    .map(([kind, count]) => `${count} ${kind}`)
    .join(" · ");
}
