import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { navigateInspector } from "@/lib/client/inspector/location";
import { useOddOnes } from "@/lib/client/inspector/use-outcomes";
import { useLive } from "@/lib/client/live/use-live";
import { pluralize } from "@/lib/util/text";

/** Leads to the list of odd ones above the tree, if any of this run's rows are on it. */
export function OddRows({ callId }: { callId: string }): ReactNode {
  const oddOnes = useOddOnes().data?.oddOnes ?? [];
  const count = useLive(
    ({ subtree }) =>
      oddOnes.filter(({ childId }) => subtree.cards.get(childId)?.callId === callId).length,
  );
  if (count === 0) return null;
  return (
    <Button size="small" onClick={() => navigateInspector({ inspect: "tree", child: null })}>
      <ScanSearch className="text-warn" />
      {pluralize(count, "odd one")}
    </Button>
  );
}
