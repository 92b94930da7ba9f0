import { useSearchParams } from "next/navigation";
import { use, useEffect, useLayoutEffect } from "react";
import { useHydrated } from "@/components/ui/use-hydrated";
import { loadScript } from "@/lib/client/browser/scripts";
import type { StepAddress } from "@/lib/domain/step-address";
import type { ScrollController } from "./scroll-controller";
import { TranscriptContext } from "./use-linked-message";

/** Scrolls to the step that a link has led to, and then to what a search found in it. */
export function useLanding(scroller: ScrollController, step: StepAddress | null): void {
  // Rows that the server drew are there before their frame is attached.
  const isHydrated = useHydrated();
  const mark = useSearchParams().get("mark");
  const query = use(TranscriptContext).parameter === "message" && step !== null && mark;
  useLayoutEffect(() => scroller.reveal(scroller.landing()[0]), [scroller, step, isHydrated]);
  useEffect(() => {
    if (!query) return undefined;
    const marking = new AbortController();
    void loadScript(() => import("@/lib/client/chat/mark-terms")).then(({ markTerms }) =>
      scroller.reveal(markTerms(scroller.landing(), query, marking.signal)),
    );
    return () => marking.abort();
  }, [scroller, step, query, isHydrated]);
}
