import { useSearchParams } from "next/navigation";
import { createContext, use, useEffect, useMemo, useState } from "react";
import { reachesBackTo } from "@/lib/client/live/excerpt";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { parseStep, type StepAddress } from "@/lib/domain/step-address";

export interface LinkedMessage {
  /** The step that the address names, once it is loaded. */
  step: StepAddress | null;
  isPending: boolean;
  error: Error | null;
}

/** Gives a second transcript on a page its own label, and its own URL parameter for links. */
export const TranscriptContext = createContext({ label: "Conversation", parameter: "message" });

/** Loads the surroundings of the message in `?message=`, on any page that draws a transcript. */
export function useLinkedMessage(): LinkedMessage {
  const live = useLiveSession();
  const loaded = useLive((state) => state.loaded);
  const address = useSearchParams().get(use(TranscriptContext).parameter);
  const step = useMemo(() => parseStep(address), [address]);
  const seq = step?.seq ?? null;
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
  if (seq === null) return { step, isPending: false, error: null };
  const error = outcome?.error ?? null;
  const isPending = !isAtHand && outcome?.seq !== seq;
  return { step: isPending || error ? null : step, isPending, error };
}
