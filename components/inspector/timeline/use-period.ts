import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { moveInspector, useInspectorAddress } from "@/lib/client/inspector/address";
import type { Period } from "@/lib/client/timeline/scale";
import { KEYS_REST_MS } from "../controls";

/** The period that is zoomed to. It reaches the address once it has stopped changing. */
export function usePeriod(): [Period | null, Dispatch<SetStateAction<Period | null>>] {
  const written = useInspectorAddress().get("period");
  const [period, setPeriod] = useState(() => periodIn(written));
  // Back and Forward change the address under it.
  const [seen, setSeen] = useState(written);
  if (seen !== written) {
    setSeen(written);
    if (written !== textOf(period)) setPeriod(periodIn(written));
  }
  useEffect(() => {
    const write = (): void => moveInspector({ period: textOf(period) }, "replace");
    const timer = setTimeout(write, KEYS_REST_MS);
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
