import { useEffect, useSyncExternalStore } from "react";
import { loadScript } from "@/lib/client/browser/scripts";
import { ExternalStore } from "@/lib/client/state/external-store";

/** The bundler evaluates this test, and so leaves these libraries out of the server's code. */
const IN_BROWSER =
  typeof window === "undefined"
    ? undefined
    : {
        highlighter: () => import("./highlighter"),
        typesetter: () => import("./typesetter"),
        diagrammer: () => import("./diagrammer"),
      };

/** A hook that gives nothing until the library has arrived, and from then on gives it at once. */
function createLazyLibraryHook<Library>(
  load?: () => Promise<Library>,
): (isWanted: boolean) => Library | null {
  const held = new ExternalStore<{ library: Library | null }>({ library: null });
  let isAsked = false;
  return function useLibrary(isWanted) {
    useEffect(() => {
      if (!isWanted || !load || isAsked) return;
      isAsked = true;
      void loadScript(load).then((library) => held.set({ library }));
    }, [isWanted]);
    return useSyncExternalStore(
      held.subscribe,
      () => held.get().library,
      () => null,
    );
  };
}

export const useHighlighter = createLazyLibraryHook(IN_BROWSER?.highlighter);
export const useTypesetter = createLazyLibraryHook(IN_BROWSER?.typesetter);
export const useDiagrammer = createLazyLibraryHook(IN_BROWSER?.diagrammer);
