import type { ReactNode } from "react";
import { withQueryClient } from "@/components/shell/query-provider";
import { ErrorMessage } from "@/components/ui/callout";
import { useReceipts } from "@/lib/client/inspector/use-outcomes";
import { type ReceiptStage, RECEIPT_STAGES, StageTime } from "./stages";

/** When a result was finished, delivered and read. It keeps its height while the times load. */
export const ReceiptTimes = withQueryClient(function ReceiptTimes({
  activationId,
}: {
  activationId: string;
}): ReactNode {
  const { data, error } = useReceipts();
  const receipt = data?.receipts.find((one) => one.activationId === activationId);
  if (!receipt && error) return <ErrorMessage error={error} />;
  return (
    <dl className="flex flex-wrap gap-x-4 text-xs">
      {(Object.keys(RECEIPT_STAGES) as ReceiptStage[]).map((stage) => (
        <div key={stage}>
          <dt className="text-muted">{RECEIPT_STAGES[stage]}</dt>
          <dd className="flex h-6 items-center touch:h-11">
            {receipt && <StageTime receipt={receipt} stage={stage} />}
          </dd>
        </div>
      ))}
    </dl>
  );
});
