import { ArrowDown, MessageSquare } from "lucide-react";
import {
  type ReactNode,
  use,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useSyncExternalStore,
  useState,
} from "react";
import { LandedCallContext } from "@/components/steps/landing";
import { Button, IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { foldReceipts } from "@/lib/client/chat/group-receipts";
import { firstSeqToKeep, chunkRows } from "@/lib/client/chat/row-chunks";
import { inputRow, rowKeysAt, transcriptRows } from "@/lib/client/chat/transcript-rows";
import { isChildSession } from "@/lib/client/live/session-state";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import type { StepAddress } from "@/lib/domain/step-address";
import { observeNearViewport } from "./near-viewport";
import type { ScrollController } from "./scroll-controller";
import { TranscriptChunk } from "./transcript-chunk";
import { useLanding } from "./use-landing";
import { TranscriptContext, useLinkedMessage } from "./use-linked-message";

/** Up to these sizes every row is in the page, where find-in-page and screen readers reach it. */
const MAX_DRAWN_ROWS = 450;
const MAX_DRAWN_CARDS = 120;

export function Transcript({ scroller }: { scroller: ScrollController }): ReactNode {
  const loaded = useLive((state) => state.loaded);
  const landing = useLinkedMessage();
  return (
    <div className="relative min-h-0 flex-1 after:pointer-events-none after:absolute after:inset-x-3 after:bottom-0 after:h-4 after:bg-linear-to-t after:from-canvas">
      <section
        ref={scroller.attach}
        data-transcript
        aria-label={use(TranscriptContext).label}
        className="relative h-full overflow-x-hidden overflow-y-auto -outline-offset-2 md:[scrollbar-gutter:stable_both-edges]"
      >
        <div className="column flex min-h-full flex-col py-4">
          {loaded && !landing.isPending ? (
            <LandedCallContext value={landing.step?.callId}>
              <Rows scroller={scroller} landing={landing.step} />
            </LandedCallContext>
          ) : (
            <Skeleton
              label="Loading the conversation"
              bars={["mb-3 h-10 w-1/2 self-end", "h-4", "h-4 w-2/3", "mt-3 h-24"]}
            />
          )}
          <ErrorMessage error={landing.error} />
        </div>
      </section>
      <JumpToLatest scroller={scroller} />
    </div>
  );
}

function Rows({
  scroller,
  landing,
}: {
  scroller: ScrollController;
  landing: StepAddress | null;
}): ReactNode {
  const live = useLiveSession();
  const throughSeq = useLive((state) => state.excerpt?.throughSeq ?? Infinity);
  const isExcerpt = throughSeq < Infinity;
  const messages = useLive((state) => (state.excerpt ?? state).messages);
  const inbox = useLive((state) => state.pending);
  const placements = useLive((state) => state.subtree.placements);
  const next = useLive((state) => (state.excerpt ?? state).next);
  const isChild = useLive(isChildSession);
  const unfolded = useMemo(() => {
    const placed = placements.filter(({ afterSeq }) => afterSeq <= throughSeq);
    return transcriptRows(messages, placed, { hasOlder: next !== null, isChild });
  }, [messages, placements, next, isChild, throughSeq]);
  const landed = useMemo(
    () => landing && rowKeysAt(landing, messages, placements),
    [landing, messages, placements],
  );
  const { stored, pending } = useMemo(
    () =>
      foldReceipts(unfolded, isExcerpt ? [] : inbox.map((message) => inputRow(message)), landed),
    [unfolded, inbox, isExcerpt, landed],
  );
  useLayoutEffect(() => scroller.preserveScrollPosition(), [scroller, next]);
  useLayoutEffect(
    () => (isExcerpt ? scroller.suspendFollowing(live.showNewest) : undefined),
    [scroller, live, isExcerpt],
  );
  useEffect(() => {
    // A tab that is left to watch would otherwise grow for as long as the work goes on.
    const place = isExcerpt || !scroller.isFollowing() ? null : firstSeqToKeep(stored);
    if (place !== null) live.unloadBefore(place);
  }, [scroller, live, stored, isExcerpt]);
  useLanding(scroller, landing);

  const count = stored.length + pending.length;
  if (count === 0 && next === null) {
    return (
      <EmptyState
        icon={MessageSquare}
        heading="h2"
        title="Nothing here yet"
        text={live.visit ? "No message has been written." : "Write below to begin."}
      />
    );
  }
  const windowed = count > MAX_DRAWN_ROWS || placements.length > MAX_DRAWN_CARDS;
  const linkedIndex = landed ? stored.findIndex(({ key }) => landed.has(key)) : -1;
  const firstSeen = linkedIndex === -1 ? count : linkedIndex;
  const chunks = chunkRows(stored, pending);
  const last = isExcerpt ? undefined : chunks.at(-1);
  return (
    <div>
      {next !== null && <MoreMessages key={next} side="earlier" />}
      {chunks.map(({ key, start, rows }) => (
        <TranscriptChunk
          key={key}
          rows={rows}
          firstSeen={firstSeen - start}
          windowed={windowed}
          landed={landed}
          draftAt={key === last?.key ? stored.length - start : null}
        />
      ))}
      {isExcerpt && <MoreMessages key={`after ${throughSeq}`} side="later" />}
    </div>
  );
}

/** Loads the next page on its side when the reader nears it. */
function MoreMessages({ side }: { side: "earlier" | "later" }): ReactNode {
  const live = useLiveSession();
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<Error | null>(null);
  const load = useCallback(() => {
    setPending(true);
    setError(null);
    (side === "earlier" ? live.loadOlder() : live.loadNewer())
      .catch(setError)
      .finally(() => setPending(false));
  }, [live, side]);
  const watch = useCallback(
    (element: HTMLDivElement) =>
      observeNearViewport(element, ({ isIntersecting }) => isIntersecting && load()),
    [load],
  );
  return (
    <div ref={watch} className="flex flex-col items-center gap-2 py-2 [overflow-anchor:none]">
      <Button variant="ghost" size="small" disabled={isPending} onClick={load}>
        Load {side} history
      </Button>
      <ErrorMessage error={error} />
    </div>
  );
}

function JumpToLatest({ scroller }: { scroller: ScrollController }): ReactNode {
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
