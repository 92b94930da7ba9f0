import { type ComponentType, lazy, type ReactNode, Suspense } from "react";
import { loadScript } from "@/lib/client/browser/scripts";
import { useHydrated } from "./use-hydrated";

interface Options<Props> {
  /** What stands in its place until it has arrived. */
  fallback?: (props: Props) => ReactNode;
  /** By default, only the browser draws it. */
  isDrawnByServer?: boolean;
}

/** A component whose script loads when it is first drawn. The page goes on while it waits. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { fallback, isDrawnByServer = false }: Options<Props> = {},
): ComponentType<Props> {
  const Part = lazy(async () => ({ default: await loadScript(load) }));
  return function OnDemand(props) {
    if (!useHydrated() && !isDrawnByServer) return fallback?.(props);
    return (
      <Suspense fallback={fallback?.(props)}>
        <Part {...props} />
      </Suspense>
    );
  };
}
