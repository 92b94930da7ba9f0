import { useSearchParams } from "next/navigation";
import { use, useEffect, useLayoutEffect } from "react";
import { useHydrated } from "@/components/ui/use-hydrated";
import { loadScript } from "@/lib/client/browser/scripts";
import type { ScrollController } from "./scroll-controller";
import { TranscriptContext } from "./use-linked-message";

/** Scrolls to the message that a link has led to, and then to what a search found in it. */
export function useLanding(scroller: ScrollController, seq: number | null): void {
  // Rows that the server drew are there before their frame is attached.
  const isHydrated = useHydrated();
  const mark = useSearchParams().get("mark");
  const query = use(TranscriptContext).parameter === "message" && seq !== null && mark;
  useLayoutEffect(() => scroller.reveal(scroller.landing()[0]), [scroller, seq, isHydrated]);
  useEffect(() => {
    if (!query) return undefined;
    const marking = new AbortController();
    void loadScript(() => import("@/lib/client/chat/mark-terms")).then(({ markTerms }) =>
      scroller.reveal(markTerms(scroller.landing(), query, marking.signal)),
    );
    return () => marking.abort();
  }, [scroller, seq, query, isHydrated]);
}
