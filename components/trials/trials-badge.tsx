import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { hasEnded } from "@/lib/client/live/subtree";
import type { TrialSummary } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";

interface Props {
  trials: TrialSummary[];
  /** The child's present result is one of theirs. */
  isAdopted: boolean;
}

export function TrialsBadge({ trials, isAdopted }: Props): ReactNode {
  const atWork = trials.filter(({ status }) => !hasEnded(status)).length;
  const atRest = isAdopted ? "Result of a trial" : pluralize(trials.length, "trial");
  return (
    <Badge icon={FlaskConical}>
      {atWork > 0 ? `${pluralize(atWork, "trial")} at work` : atRest}
    </Badge>
  );
}
