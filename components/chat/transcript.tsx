import { useMutation } from "@tanstack/react-query";
import { ArrowDown, MessageSquare } from "lucide-react";
import { type ReactNode, useCallback, useLayoutEffect, useMemo, useSyncExternalStore } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Refusal } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { inputRow, transcriptRows } from "@/lib/client/transcript";
import { useLive, useLiveSession } from "@/lib/client/use-live";
import { Draft } from "./draft";
import { watchNearness } from "./near-view";
import { TranscriptRow } from "./transcript-row";
import type { Scroller } from "./scroller";

/** Up to these sizes every row is in the page, where find-in-page and screen readers reach it. */
const MAX_DRAWN_ROWS = 450;
const MAX_DRAWN_CARDS = 120;
/** The newest rows are what a reader sees first. */
const EAGER_ROWS = 24;

export function Transcript({ scroller }: { scroller: Scroller }): ReactNode {
  const loaded = useLive((state) => state.loaded);
  return (
    <div className="relative min-h-0 flex-1 after:pointer-events-none after:absolute after:inset-x-3 after:bottom-0 after:h-4 after:bg-linear-to-t after:from-canvas">
      <section
        ref={scroller.attach}
        data-transcript
        aria-label="Conversation"
        className="relative h-full overflow-x-hidden overflow-y-auto -outline-offset-2 md:[scrollbar-gutter:stable_both-edges]"
      >
        <div className="column flex min-h-full flex-col py-4">
          {loaded ? (
            <Rows scroller={scroller} />
          ) : (
            <Skeleton
              label="Loading the conversation"
              bars={["mb-3 h-10 w-1/2 self-end", "h-4", "h-4 w-2/3", "mt-3 h-24"]}
            />
          )}
        </div>
      </section>
      <JumpToLatest scroller={scroller} />
    </div>
  );
}

function Rows({ scroller }: { scroller: Scroller }): ReactNode {
  const messages = useLive((state) => state.messages);
  const pending = useLive((state) => state.pending);
  const placements = useLive((state) => state.family.placements);
  const next = useLive((state) => state.next);
  const isChild = useLive((state) => state.session.parentId !== null);
  const stored = useMemo(
    () => transcriptRows(messages, placements, { hasOlder: next !== null, isChild }),
    [messages, placements, next, isChild],
  );
  useLayoutEffect(() => scroller.keepPlace(), [scroller, next]);

  const count = stored.length + pending.length;
  if (count === 0 && next === null) {
    return (
      <EmptyState
        icon={MessageSquare}
        heading="h2"
        title="Nothing here yet"
        text="Write below to begin."
      />
    );
  }
  const windowed = count > MAX_DRAWN_ROWS || placements.length > MAX_DRAWN_CARDS;
  const rows = [...stored, ...pending.map(inputRow)].map((row, index) => (
    <TranscriptRow
      key={row.key}
      row={row}
      windowed={windowed}
      eager={index >= count - EAGER_ROWS}
    />
  ));
  return (
    <div>
      {next !== null && <OlderMessages key={next} />}
      {rows.toSpliced(stored.length, 0, <Draft key="draft" />)}
    </div>
  );
}

/** Loads the page before when the reader nears the top. */
function OlderMessages(): ReactNode {
  const live = useLiveSession();
  const { mutate, isPending, error } = useMutation({ mutationFn: () => live.loadOlder() });
  const watch = useCallback(
    (element: HTMLDivElement) =>
      watchNearness(element, ({ isIntersecting }) => isIntersecting && mutate()),
    [mutate],
  );
  return (
    <div ref={watch} className="flex flex-col items-center gap-2 py-2 [overflow-anchor:none]">
      <Button variant="ghost" size="small" disabled={isPending} onClick={() => mutate()}>
        Load earlier history
      </Button>
      <Refusal error={error} />
    </div>
  );
}

function JumpToLatest({ scroller }: { scroller: Scroller }): ReactNode {
  const following = useSyncExternalStore(scroller.subscribe, scroller.isFollowing, () => true);
  if (following) return null;
  return (
    <IconButton
      icon={ArrowDown}
      label="Jump to latest"
      variant="outline"
      className="absolute inset-x-0 bottom-3 mx-auto animate-late rounded-full! shadow-float!"
      onClick={scroller.follow}
    />
  );
}
