import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { moveInspector, useInspectorAddress } from "@/lib/client/inspector/address";
import type { Period } from "@/lib/client/timeline/scale";
import { KEYS_REST_MS } from "../controls";

/** The period that is zoomed to. It reaches the address once it has stopped changing. */
export function usePeriod(): [Period | null, Dispatch<SetStateAction<Period | null>>] {
  const written = useInspectorAddress().get("period");
  const [period, setPeriod] = useState(() => {
    const [from, to] = (written ?? "").split("-").map(Number);
    return from && to && from < to ? { from, to } : null;
  });
  useEffect(() => {
    const text = period && `${Math.floor(period.from)}-${Math.ceil(period.to)}`;
    const timer = setTimeout(() => moveInspector({ period: text }, "replace"), KEYS_REST_MS);
    return () => clearTimeout(timer);
  }, [period]);
  return [period, setPeriod];
}
