import { ListTree } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorBoundary } from "@/components/ui/error-boundary";
import { onDemand } from "@/components/ui/on-demand";
import {
  INSPECT_BUTTON_ID,
  navigateInspector,
  useInspectorLocation,
} from "@/lib/client/inspector/location";

// This file is all of the inspector that a page loads before it is opened.
const InspectorPanel = onDemand(async () => (await import("./panel")).InspectorPanel);

export function InspectButton(): ReactNode {
  const isOpen = useInspectorLocation().tab !== null;
  return (
    <Button
      id={INSPECT_BUTTON_ID}
      variant="ghost"
      size="small"
      aria-expanded={isOpen}
      onClick={() => navigateInspector({ inspect: isOpen ? null : "tree" })}
    >
      <ListTree />
      <span className="max-sm:sr-only">Inspect</span>
    </Button>
  );
}

/** A conversation, with the inspector beside it while the address asks for one. */
export function WithInspector({ children }: { children: ReactNode }): ReactNode {
  const { tab } = useInspectorLocation();
  return (
    <div className="relative flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col">{children}</div>
      {tab && (
        <ErrorBoundary name="The inspector" className="w-2/5 border-s p-3">
          <InspectorPanel />
        </ErrorBoundary>
      )}
    </div>
  );
}
