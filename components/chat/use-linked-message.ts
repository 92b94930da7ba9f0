import { useSearchParams } from "next/navigation";
import { createContext, use, useEffect } from "react";
import { parseMessageSeq } from "@/lib/client/browser/hrefs";
import { reachesBackTo } from "@/lib/client/live/excerpt";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { useAsyncTask } from "@/lib/client/state/use-async-task";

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
  const {
    mutate,
    variables,
    isPending: isLoading,
    error,
  } = useAsyncTask((place: number) => live.loadAround(place));
  useEffect(() => {
    if (loaded && seq !== null) mutate(seq);
  }, [loaded, seq, mutate]);
  if (seq === null) return { seq, isPending: false, error: null };
  const isPending = !isAtHand && (variables !== seq || isLoading);
  return { seq: isPending || error ? null : seq, isPending, error };
}
