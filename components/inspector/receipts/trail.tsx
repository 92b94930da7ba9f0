import type { ReactNode } from "react";
import { withQueries } from "@/components/shell/query-provider";
import { Refusal } from "@/components/ui/callout";
import { useReceipts } from "@/lib/client/inspector/use-outcomes";
import { type Stage, STAGES, StageTime } from "./stages";

/** When a result was finished, delivered and read. It keeps its height while the times load. */
export const Trail = withQueries(function Trail({
  activationId,
}: {
  activationId: string;
}): ReactNode {
  const { data, error } = useReceipts();
  const receipt = data?.receipts.find((one) => one.activationId === activationId);
  if (!receipt && error) return <Refusal error={error} />;
  return (
    <dl className="flex flex-wrap gap-x-4 text-xs">
      {(Object.keys(STAGES) as Stage[]).map((stage) => (
        <div key={stage}>
          <dt className="text-muted">{STAGES[stage]}</dt>
          <dd className="flex h-6 items-center">
            {receipt && <StageTime receipt={receipt} stage={stage} />}
          </dd>
        </div>
      ))}
    </dl>
  );
});
