import { useSearchParams } from "next/navigation";
import { createContext, use, useEffect, useState } from "react";
import { parseMessageSeq } from "@/lib/client/browser/hrefs";
import { reachesBackTo } from "@/lib/client/live/excerpt";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";

export interface LinkedMessage {
  /** The message that the address names, once it is loaded. */
  seq: number | null;
  isPending: boolean;
  error: Error | null;
}

/** Gives a second transcript on a page its own label, and its own URL parameter for links. */
export const TranscriptContext = createContext({ label: "Conversation", parameter: "message" });

/** Loads the surroundings of the message in `?message=`, on any page that draws a transcript. */
export function useLinkedMessage(): LinkedMessage {
  const live = useLiveSession();
  const loaded = useLive((state) => state.loaded);
  const seq = parseMessageSeq(useSearchParams().get(use(TranscriptContext).parameter));
  const isAtHand = useLive(
    (state) => seq !== null && state.loaded && !state.excerpt && reachesBackTo(state, seq),
  );
  const [outcome, setOutcome] = useState<{ seq: number; error: Error | null } | null>(null);
  useEffect(() => {
    if (!loaded || seq === null) return undefined;
    let isCurrent = true;
    const end = (error: Error | null): void => {
      if (isCurrent) setOutcome({ seq, error });
    };
    live.loadAround(seq).then(() => end(null), end);
    return () => {
      isCurrent = false;
      setOutcome(null);
    };
  }, [live, loaded, seq]);
  if (seq === null) return { seq, isPending: false, error: null };
  const error = outcome?.error ?? null;
  const isPending = !isAtHand && outcome?.seq !== seq;
  return { seq: isPending || error ? null : seq, isPending, error };
}
