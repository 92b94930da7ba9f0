import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { navigateInspector, useInspectorLocation } from "@/lib/client/inspector/location";
import type { Period } from "@/lib/client/timeline/time-scale";
import { URL_DEBOUNCE_MS } from "../controls";

/** The period that is zoomed to. It reaches the address once it has stopped changing. */
export function useZoomPeriod(): [Period | null, Dispatch<SetStateAction<Period | null>>] {
  const written = useInspectorLocation().get("period");
  const [period, setPeriod] = useState(() => periodIn(written));
  // Back and Forward change the address under it.
  const [seen, setSeen] = useState(written);
  if (seen !== written) {
    setSeen(written);
    if (written !== textOf(period)) setPeriod(periodIn(written));
  }
  useEffect(() => {
    const write = (): void => navigateInspector({ period: textOf(period) }, "replace");
    const timer = setTimeout(write, URL_DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [period]);
  return [period, setPeriod];
}

function periodIn(text: string | null): Period | null {
  const [from, to] = (text ?? "").split("-").map(Number);
  return from && to && from < to ? { from, to } : null;
}

function textOf(period: Period | null): string | null {
  return period && `${Math.floor(period.from)}-${Math.ceil(period.to)}`;
}
