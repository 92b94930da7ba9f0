import { useSearchParams } from "next/navigation";
import { createContext, use, useEffect } from "react";
import { landingSeqIn } from "@/lib/client/addresses";
import { reachesBackTo } from "@/lib/client/excerpt";
import { useLive, useLiveSession } from "@/lib/client/use-live";
import { useTask } from "@/lib/client/use-task";

export interface Landing {
  /** The message that the address names, once it is loaded. */
  seq: number | null;
  isPending: boolean;
  error: Error | null;
}

/** Gives a second transcript on a page its own label, and its own URL parameter for links. */
export const TranscriptPlace = createContext({ label: "Conversation", parameter: "message" });

/** Loads the surroundings of the message in `?message=`, on any page that draws a transcript. */
export function useLanding(): Landing {
  const live = useLiveSession();
  const loaded = useLive((state) => state.loaded);
  const seq = landingSeqIn(useSearchParams().get(use(TranscriptPlace).parameter));
  const isAtHand = useLive(
    (state) => seq !== null && state.loaded && !state.excerpt && reachesBackTo(state, seq),
  );
  const {
    mutate,
    variables,
    isPending: isLoading,
    error,
  } = useTask((place: number) => live.loadAround(place));
  useEffect(() => {
    if (loaded && seq !== null) mutate(seq);
  }, [loaded, seq, mutate]);
  if (seq === null) return { seq, isPending: false, error: null };
  const isPending = !isAtHand && (variables !== seq || isLoading);
  return { seq: isPending || error ? null : seq, isPending, error };
}
