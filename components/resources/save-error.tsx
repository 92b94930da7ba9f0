import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { isProblem } from "@/lib/util/problem";

interface Props {
  error: Error | null;
  /** Saves again, over the version that was in the way. */
  onReplace: (version: number) => void;
}

/** Says why something was not saved. If another version was in the way, it offers to replace it. */
export function SaveError({ error, onReplace }: Props): ReactNode {
  const version = isProblem(error) ? error.currentVersion : undefined;
  if (version === undefined) return <ErrorMessage error={error} />;
  const replace = (
    <Button size="small" onClick={() => onReplace(version)}>
      Save anyway
    </Button>
  );
  return (
    <Callout tone="bad" icon={TriangleAlert} action={replace}>
      {error?.message}
    </Callout>
  );
}
